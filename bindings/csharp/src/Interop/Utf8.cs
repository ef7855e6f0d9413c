// Carries text to and from the library.
using System;
using System.Text;

namespace Cantrip.Interop;

internal static unsafe class Utf8
{
    private static readonly UTF8Encoding Strict = new(false, throwOnInvalidBytes: true);

    /// <summary>For a function that also takes the length, and judges the text for itself.</summary>
    internal static byte[] Counted(string text, string parameter) =>
        Strict.GetBytes(text ?? throw new ArgumentNullException(parameter));

    internal static byte[] Terminated(string text, string parameter)
    {
        if ((text ?? throw new ArgumentNullException(parameter)).IndexOf('\0') >= 0)
        {
            throw new ArgumentException("The text has a NUL character in it.", parameter);
        }
        byte[] bytes = new byte[Strict.GetByteCount(text) + 1];
        Strict.GetBytes(text, 0, text.Length, bytes, 0);
        return bytes;
    }

    internal static string Read(IntPtr text) => Encoding.UTF8.GetString((byte*)text, LengthOf(text));

    /// <summary>The library gives NULL for a text when it is out of memory.</summary>
    internal static int LengthOf(IntPtr text)
    {
        if (text == IntPtr.Zero)
        {
            throw CantripException.From(Status.NoMemory);
        }
        int length = 0;
        while (((byte*)text)[length] != 0)
        {
            length++;
        }
        return length;
    }
}

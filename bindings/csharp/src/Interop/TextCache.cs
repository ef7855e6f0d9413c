// Gives the same string for the same text, so that drawing a table again makes no garbage.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Cantrip.Interop;

internal sealed unsafe class TextCache
{
    private const int MostTexts = 4096;
    private const long FnvPrime = 1099511628211;
    private readonly Dictionary<long, Entry> entries = [];

    internal string Read(IntPtr text)
    {
        int length = Utf8.LengthOf(text);
        long hash = 0;
        for (int i = 0; i < length; i++)
        {
            hash = unchecked((hash ^ ((byte*)text)[i]) * FnvPrime);
        }
        if (entries.TryGetValue(hash, out Entry? known) && known.Is((byte*)text, length))
        {
            return known.Text;
        }
        if (entries.Count == MostTexts)
        {
            entries.Clear();
        }
        byte[] bytes = new byte[length];
        Marshal.Copy(text, bytes, 0, length);
        return (entries[hash] = new Entry(bytes)).Text;
    }

    private sealed class Entry(byte[] bytes)
    {
        internal string Text { get; } = Encoding.UTF8.GetString(bytes);

        internal bool Is(byte* text, int length)
        {
            bool isSame = bytes.Length == length;
            for (int i = 0; isSame && i < length; i++)
            {
                isSame = bytes[i] == text[i];
            }
            return isSame;
        }
    }
}

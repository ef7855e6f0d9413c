// Reads the errors and warnings of a load, which the library gives only as text or JSON.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Cantrip.Interop;

/// <summary>The JSON is {errors, warnings}, each an array of {file, line, column, message}.</summary>
internal sealed class Report
{
    private readonly string json;
    private int at;

    internal Report(IntPtr pack)
    {
        json = Utf8.Read(Native.cantrip_pack_report(pack, Format.Json));
        Errors = ReadList();
        Warnings = ReadList();
    }

    internal IReadOnlyList<Diagnostic> Errors { get; }

    internal IReadOnlyList<Diagnostic> Warnings { get; }

    private void Pass(char mark) => at = json.IndexOf(mark, at) + 1;

    private Diagnostic[] ReadList()
    {
        var list = new List<Diagnostic>();
        Pass('[');
        while (json[at] != ']')
        {
            list.Add(new Diagnostic(ReadText(), ReadNumber(), ReadNumber(), ReadText()));
            Pass('}');
        }
        return [.. list];
    }

    private int ReadNumber()
    {
        Pass(':');
        int start = at;
        Pass(',');
        return int.Parse(json.Substring(start, at - start - 1), CultureInfo.InvariantCulture);
    }

    private string ReadText()
    {
        Pass(':');
        Pass('"');
        var text = new StringBuilder();
        for (char next = json[at++]; next != '"'; next = json[at++])
        {
            text.Append(next == '\\' ? ReadEscape() : next);
        }
        return text.ToString();
    }

    private char ReadEscape()
    {
        char letter = json[at++];
        if (letter == 'u')
        {
            at += 4;
            return (char)Convert.ToInt32(json.Substring(at - 4, 4), 16);
        }
        int index = "bfnrt".IndexOf(letter);
        return index < 0 ? letter : "\b\f\n\r\t"[index];
    }
}

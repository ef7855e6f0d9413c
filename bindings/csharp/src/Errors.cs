// The library's statuses, and the exceptions that carry them.
using System;
using System.Collections.Generic;
using Cantrip.Interop;

namespace Cantrip;

/// <summary>How a call or a recorded command came out.</summary>
public enum Status
{
    /// <summary>Done. For a command: applied.</summary>
    Ok = 0,
    /// <summary>A rule vetoed or cancelled the move. The command counts, and is recorded.</summary>
    Cancelled = 1,
    /// <summary>The rules went wrong. The command is undone, and is recorded.</summary>
    Fault = 2,
    /// <summary>The command is not on offer, or the viewer may not know the answer. Nothing has changed.</summary>
    Refused = 3,
    /// <summary>Rules, a position, a journal, a snapshot or a setting has an error.</summary>
    Invalid = 4,
    /// <summary>A test, an invariant or a journal's checksum does not hold.</summary>
    Failed = 5,
    /// <summary>There are no more steps. No exception has this status.</summary>
    End = 6,
    /// <summary>The call is not allowed now, or an argument is out of range.</summary>
    Misuse = 7,
    /// <summary>Memory is short. A match is as it was before the call.</summary>
    NoMemory = 8,
}

/// <summary>The engine refused a call, or the rules went wrong.</summary>
public class CantripException : Exception
{
    internal CantripException(Status status, string message) : base(message) => Status = status;

    /// <summary>The sort of failure. The message has its cause.</summary>
    public Status Status { get; }

    internal static CantripException From(Status status, string message = "") =>
        new(status, message.Length > 0 ? Translate(message) : Utf8.Read(Native.cantrip_status_name(status)));

    /// <summary>The library's messages name its C functions.</summary>
    internal static string Translate(string message) => message
        .Replace("call cantrip_view_follow", "call View.Follow")
        .Replace("call cantrip_match_record before the start", "start it with Recording.Full")
        .Replace("use cantrip_match_save_image", "use Match.SaveImage")
        .Replace("use cantrip_match_restore_trusted", "use Pack.RestoreTrusted");
}

/// <summary>A pack's rules have errors. The message is the whole report, with the lines that it quotes.</summary>
public sealed class LoadException : CantripException
{
    internal LoadException(string report, IReadOnlyList<Diagnostic> errors) : base(Status.Invalid, report) =>
        Errors = errors;

    /// <summary>Each error, with its place.</summary>
    public IReadOnlyList<Diagnostic> Errors { get; }
}

/// <summary>An error or a warning about a place in the rules.</summary>
public sealed class Diagnostic
{
    internal Diagnostic(string file, int line, int column, string message)
    {
        File = file;
        Line = line;
        Column = column;
        Message = message;
    }

    /// <summary>The file's path or name. It is empty if the message is about the whole pack.</summary>
    public string File { get; }

    /// <summary>The line, from 1.</summary>
    public int Line { get; }

    /// <summary>The column, from 1, in Unicode code points.</summary>
    public int Column { get; }

    /// <summary>What is wrong there.</summary>
    public string Message { get; }

    /// <inheritdoc/>
    public override string ToString() => $"{File}:{Line}:{Column}: {Message}";
}

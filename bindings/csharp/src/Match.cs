// Makes, starts, reads, copies and saves a match. Match.Play.cs has its commands.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using Cantrip.Interop;
using static Cantrip.Interop.Native;

namespace Cantrip;

/// <summary>A viewer is a seat, counted from 1, or one of these two.</summary>
public static class Viewer
{
    /// <summary>Sees everything, and may act for any seat.</summary>
    public const int Host = 0;

    /// <summary>Sees what is public.</summary>
    public const int Spectator = -1;
}

/// <summary>What a match is waiting for.</summary>
public enum Phase
{
    /// <summary>It has not started.</summary>
    New = 0,
    /// <summary>A move.</summary>
    Playing = 1,
    /// <summary>A rule is paused on a choice. Only answers and resignation apply.</summary>
    Asking = 2,
    /// <summary>It has ended.</summary>
    Over = 3,
    /// <summary>A tick, or the only legal move, faulted.</summary>
    Halted = 4,
}

/// <summary>Why a match has ended.</summary>
public enum Ending
{
    /// <summary>It has not.</summary>
    NotEnded = 0,
    /// <summary>A rule ended it.</summary>
    ByRules = 1,
    /// <summary>A seat resigned.</summary>
    ByResignation = 2,
    /// <summary>The host resigned for a seat that had run out of time.</summary>
    ByTimeLimit = 3,
    /// <summary>It has halted.</summary>
    ByHalt = 4,
}

/// <summary>One game, played under a pack. Calls from several threads, on it or its views, take turns.</summary>
public sealed partial class Match : IDisposable
{
    private TextCache? texts;

    internal Match(Pack pack, Resource resource)
    {
        Pack = pack;
        Resource = resource;
    }

    /// <summary>The pack that it is played under.</summary>
    public Pack Pack { get; }

    /// <summary>What it is waiting for.</summary>
    public Phase Phase
    {
        get
        {
            using Lease match = Resource.Hold();
            return cantrip_match_phase(match.Pointer);
        }
    }

    /// <summary>Whether it has ended or halted, so that there is no more to play.</summary>
    public bool IsOver => Phase is Phase.Over or Phase.Halted;

    /// <summary>Why it has ended.</summary>
    public Ending Ending
    {
        get
        {
            using Lease match = Resource.Hold();
            return cantrip_match_ending(match.Pointer);
        }
    }

    /// <summary>The number of seats.</summary>
    public int Players
    {
        get
        {
            using Lease match = Resource.Hold();
            return cantrip_match_players(match.Pointer);
        }
    }

    /// <summary>The number of ticks so far.</summary>
    public long Clock
    {
        get
        {
            using Lease match = Resource.Hold();
            return cantrip_match_clock(match.Pointer);
        }
    }

    /// <summary>
    /// A digest of the state. It reveals hidden facts to one who can guess them, so keep it from the seats.
    /// </summary>
    public ulong Checksum
    {
        get
        {
            using Lease match = Resource.Hold();
            return cantrip_match_checksum(match.Pointer);
        }
    }

    /// <summary>Why the last move was cancelled, the last point forbidden, or the last undo not possible.</summary>
    public string Message
    {
        get
        {
            using Lease match = Resource.Hold();
            return CantripException.Translate(Texts.Read(cantrip_match_message(match.Pointer)));
        }
    }

    internal Resource Resource { get; }

    /// <summary>The caller holds the match or one of its views.</summary>
    internal TextCache Texts => texts ??= new TextCache();

    /// <summary>Runs the set-up or loads the position, for a match from <see cref="Pack.NewMatch"/>.</summary>
    public void Start()
    {
        using Lease match = HoldToChange();
        Check(cantrip_match_start(match.Pointer));
    }

    /// <summary>Whether the seat is among the winners. A match that is over with no winner is a draw.</summary>
    public bool HasWon(int seat)
    {
        using Lease match = Resource.Hold();
        return cantrip_match_won(match.Pointer, seat) != 0;
    }

    /// <summary>Whether the seat has left. The others may still be playing.</summary>
    public bool HasResigned(int seat)
    {
        using Lease match = Resource.Hold();
        return cantrip_match_resigned(match.Pointer, seat) != 0;
    }

    /// <summary>Makes a view of all that the viewer sees now. Keep it, and update it or have it follow.</summary>
    public View NewView(int viewer)
    {
        using Lease match = Resource.Hold();
        Check(cantrip_view_new(match.Pointer, viewer, out IntPtr view));
        return new View(this, viewer, new Resource(Species.View, view, Resource, Resource.Gate));
    }

    /// <summary>All that the viewer sees as JSON, to send to another program.</summary>
    public string GetViewJson(int viewer)
    {
        using Lease match = Resource.Hold();
        Check(cantrip_match_view(match.Pointer, viewer, out IntPtr json));
        return Utf8.Read(json);
    }

    /// <summary>The whole state as a position. It is refused while a rule is paused.</summary>
    public string GetPosition()
    {
        using Lease match = Resource.Hold();
        Check(cantrip_match_position(match.Pointer, out IntPtr text));
        return Utf8.Read(text);
    }

    /// <summary>The journal so far. It holds the seed, so keep it from the seats until the end.</summary>
    public string GetJournal()
    {
        using Lease match = Resource.Hold();
        return cantrip_bundle_has_journal(match.Pointer) != 0
            ? Utf8.Read(cantrip_match_journal(match.Pointer))
            : throw CantripException.From(Status.Misuse, "the match keeps no journal");
    }

    /// <summary>Throws if one of the pack's invariants does not hold.</summary>
    public void CheckInvariants()
    {
        using Lease match = Resource.Hold();
        Check(cantrip_match_check(match.Pointer));
    }

    /// <summary>
    /// An exact copy with no journal or history. It has the real hidden cards, so it is not for previews.
    /// </summary>
    public Match Clone()
    {
        using Lease match = Resource.Hold();
        return Adopt(cantrip_match_clone(match.Pointer));
    }

    /// <summary>
    /// A copy for a preview, in which all that the viewer cannot know is dealt afresh. It has the same handles, and the
    /// viewer's moves are listed already, in the same order. With no seed, one is drawn from the system.
    /// </summary>
    public Match Imagine(int viewer, ulong? seed = null)
    {
        using Lease match = Resource.Hold();
        Check(cantrip_match_imagine(match.Pointer, viewer, seed ?? Seeds.Draw(), out IntPtr copy));
        return Adopt(copy);
    }

    /// <summary>
    /// A snapshot of a match that keeps a journal, which every later release restores under the same rules. It holds
    /// every hidden fact.
    /// </summary>
    public byte[] Save()
    {
        using Lease match = Resource.Hold();
        Check(cantrip_match_save(match.Pointer, out IntPtr bytes, out nuint size));
        return Copy(bytes, size);
    }

    /// <summary>A snapshot with no journal, for <see cref="Pack.RestoreTrusted"/> in this very release.</summary>
    public byte[] SaveImage()
    {
        using Lease match = Resource.Hold();
        Check(cantrip_match_save_image(match.Pointer, out IntPtr bytes, out nuint size));
        return Copy(bytes, size);
    }

    /// <summary>Ends the use of the match. Its memory is freed now, or else with the last of its views.</summary>
    public void Dispose() => Resource.Dispose();

    /// <summary>The caller holds the match or one of its views.</summary>
    internal void Check(Status status)
    {
        if (status != Status.Ok)
        {
            throw CantripException.From(status, Utf8.Read(cantrip_match_message(Resource.Pointer)));
        }
    }

    /// <summary>Does the rest of making a match, and frees the match if that fails.</summary>
    internal Match Complete(Action<Match> rest)
    {
        try
        {
            rest(this);
            return this;
        }
        catch
        {
            Dispose();
            throw;
        }
    }

    internal void Configure(MatchSettings settings)
    {
        using Lease match = Resource.Hold();
        Check(cantrip_match_set_seed(match.Pointer, settings.Seed ?? Seeds.Draw()));
        if (settings.Players is int players)
        {
            Check(cantrip_match_set_players(match.Pointer, players));
        }
        foreach (KeyValuePair<string, string> option in settings.Options)
        {
            byte[] name = Utf8.Terminated(option.Key, nameof(settings));
            Check(cantrip_match_set_option(match.Pointer, name, Utf8.Terminated(option.Value, nameof(settings))));
        }
        if (settings.Position != null)
        {
            byte[] position = Utf8.Counted(settings.Position, nameof(settings));
            Check(cantrip_match_set_position(match.Pointer, position, (nuint)position.Length));
        }
        if (settings.History != 0)
        {
            Check(cantrip_match_keep_history(match.Pointer, settings.History));
        }
        Record(settings.Recording);
    }

    /// <summary>No other thread has the match yet.</summary>
    internal void Record(Recording recording)
    {
        Check(recording switch
        {
            Recording.Full => cantrip_match_record(Resource.Pointer),
            Recording.Hashed => cantrip_match_record_hashed(Resource.Pointer),
            Recording.None => Status.Ok,
            _ => throw new ArgumentOutOfRangeException(nameof(recording)),
        });
    }

    internal void Restore(byte[] snapshot, int history, bool isTrusted)
    {
        nuint size = (nuint)(snapshot ?? throw new ArgumentNullException(nameof(snapshot))).Length;
        using Lease match = Resource.Hold();
        Check(cantrip_match_keep_history(match.Pointer, history));
        Check(isTrusted
            ? cantrip_match_restore_trusted(match.Pointer, snapshot, size)
            : cantrip_match_restore(match.Pointer, snapshot, size));
    }

    internal TestResult RunTest(int index, string name)
    {
        using Lease match = Resource.Hold();
        Status status = cantrip_match_test(match.Pointer, index);
        return status == Status.NoMemory
            ? throw CantripException.From(status)
            : new TestResult(name, status == Status.Ok, Utf8.Read(cantrip_match_message(match.Pointer)));
    }

    private static byte[] Copy(IntPtr bytes, nuint size)
    {
        byte[] copy = new byte[size];
        Marshal.Copy(bytes, copy, 0, copy.Length);
        return copy;
    }

    private Match Adopt(IntPtr copy) => new(Pack, new Resource(Species.Match, copy, Pack.Resource));
}

// Reads a journal back into a match.
using System;
using Cantrip.Interop;
using static Cantrip.Interop.Native;

namespace Cantrip;

/// <summary>Plays a journal's commands again, and verifies each against its recorded outcome and checksum.</summary>
public sealed class Replay : IDisposable
{
    private readonly Resource resource;

    /// <summary>Reads a journal's heading, and compiles the rules that it holds.</summary>
    /// <param name="journal">The journal's text.</param>
    /// <param name="name">What messages call it.</param>
    /// <param name="rules">For a journal that names its files by hash, a pack that has those files.</param>
    /// <param name="recording">Which journal the replayed match keeps in its turn.</param>
    public Replay(string journal, string name = "journal", Pack? rules = null, Recording recording = Recording.Full)
    {
        byte[] text = Utf8.Counted(journal, nameof(journal));
        byte[] label = Utf8.Terminated(name, nameof(name));
        resource = new Resource(Species.Replay, cantrip_replay_new(IntPtr.Zero, IntPtr.Zero));
        IntPtr replay = resource.Pointer;
        try
        {
            using (Lease files = rules == null ? default : rules.Whole.Hold())
            {
                Check(cantrip_replay_set_rules(replay, rules == null ? IntPtr.Zero : files.Pointer));
                Check(cantrip_replay_open(replay, label, text, (nuint)text.Length));
            }
            var pack = new Resource(Species.ReplayedPack, cantrip_replay_pack(replay), resource);
            var match = new Resource(Species.ReplayedMatch, cantrip_replay_match(replay), pack, resource.Gate);
            Match = new Match(new Pack(pack, pack), match);
            Match.Record(recording);
        }
        catch
        {
            Dispose();
            throw;
        }
    }

    /// <summary>The match, which starts at the first step. After the last, play on it to resume a saved game.</summary>
    public Match Match { get; }

    /// <summary>The last step's command, or "start".</summary>
    public string Command
    {
        get
        {
            using Lease replay = resource.Hold();
            return Utf8.Read(cantrip_replay_command(replay.Pointer));
        }
    }

    /// <summary>How that command came out: Ok, Cancelled or Fault.</summary>
    public Status Outcome
    {
        get
        {
            using Lease replay = resource.Hold();
            return cantrip_replay_outcome(replay.Pointer);
        }
    }

    /// <summary>
    /// At the end, says if the journal was cut off in mid-line, or if a migration went back a command.
    /// </summary>
    public string Message
    {
        get
        {
            using Lease replay = resource.Hold();
            return Utf8.Read(cantrip_replay_message(replay.Pointer));
        }
    }

    /// <summary>Starts the match, or applies the next command. Returns false when none is left.</summary>
    /// <exception cref="CantripException">It is Failed if the outcome or the checksum is not as recorded.</exception>
    public bool Step()
    {
        using Lease replay = resource.Hold();
        Match.ForgetMoves();
        Status status = cantrip_replay_step(replay.Pointer);
        Check(status == Status.End ? Status.Ok : status);
        return status == Status.Ok;
    }

    /// <summary>Takes all the steps that are left.</summary>
    public void Finish()
    {
        while (Step())
        {
        }
    }

    /// <summary>
    /// Carries a saved game to other rules, as a new match that has started. No step may have been taken.
    /// </summary>
    public Match Migrate(Pack pack, Recording recording = Recording.Full) =>
        (pack ?? throw new ArgumentNullException(nameof(pack)))
        .NewMatch(new MatchSettings { Recording = recording }).Complete(MigrateInto);

    /// <summary>Ends the use of the replay, its match and its pack. Clones of the match go on working.</summary>
    public void Dispose()
    {
        // The constructor may not have got as far as the match.
        Match?.Dispose();
        Match?.Pack.Dispose();
        resource.Dispose();
    }

    private void MigrateInto(Match match)
    {
        using (Lease replay = resource.Hold())
        {
            Match.ForgetMoves();
            Check(cantrip_replay_migrate(replay.Pointer, match.Resource.Pointer));
        }
        match.Start();
    }

    private void Check(Status status)
    {
        if (status != Status.Ok)
        {
            throw CantripException.From(status, Utf8.Read(cantrip_replay_message(resource.Pointer)));
        }
    }
}

// Whole games, journals to and from the program, and snapshots.
using System;
using System.IO;
using System.Linq;
using static Cantrip.Tests.Expect;

namespace Cantrip.Tests;

internal static class JournalTests
{
    public static void AllFourGamesEndAndTheProgramReplaysThem()
    {
        foreach (string name in Games.Shipped)
        {
            using Pack pack = Pack.Load(name);
            using Match match = pack.Start(new() { Seed = 7 });
            match.PlayOut(Games.HasClock(name));
            Equal(Ending.ByRules, match.Ending);
            Equal(Games.HasClock(name), match.Clock > 0);
            Runner.RunCantrip($"replay {Runner.Write($"{name}.journal", match.GetJournal())} --json");
        }
    }

    public static void TheProgramsJournalsReplayWithTheirChecksums()
    {
        foreach (string name in Games.Shipped)
        {
            Runner.RunCantrip($"simulate {name} --games 1 --seed 1 --bots reckless --record {name}");
            string journal = File.ReadAllText(Directory.GetFiles(name).Single());
            using var replay = new Replay(journal);
            replay.Finish();
            True(replay.Match.IsOver);

            // The match has written each line anew, with a checksum of its own.
            Equal(journal, replay.Match.GetJournal());
        }
    }

    public static void ReplaysStepAndResume()
    {
        using Match match = Games.StartYard();
        match.Apply(1, "earn");
        match.Apply(2, "beg");
        using var replay = new Replay(match.GetJournal());
        Equal(Phase.New, replay.Match.Phase);
        string steps = "";
        while (replay.Step())
        {
            steps += $"{replay.Command} {replay.Outcome}; ";
        }
        Equal("start Ok; p1 earn Ok; p2 beg Cancelled; ", steps);
        Equal("", replay.Message);
        replay.Match.Apply(1, "earn");
        Equal(7, replay.Match.Gold(1));

        using var forged = new Replay(match.GetJournal().Replace("p1 earn ;", "p2 earn ;"), "forged.journal");
        Has("forged.journal:", Fails(Status.Failed, forged.Finish));
        Fails(Status.Invalid, () => _ = new Replay("hello"));
        Fails(Status.Invalid, () => _ = new Replay(""));
    }

    public static void HashedJournalsNeedTheirRules()
    {
        using Pack pack = Pack.Load("duel");
        using Match match = pack.Start(new() { Recording = Recording.Hashed });
        match.PlayOut();
        Fails(Status.Invalid, () => _ = new Replay(match.GetJournal()));
        using var replay = new Replay(match.GetJournal(), rules: pack);
        pack.Dispose();
        replay.Finish();
        Equal(match.Checksum, replay.Match.Checksum);
    }

    public static void SavedGamesMigrate()
    {
        using Match match = Games.StartYard();
        match.Apply(1, "earn");
        using Pack patched = Games.Yard("extend player { field fame: int = 4 seen by all }");
        using var replay = new Replay(match.GetJournal());
        using Match carried = replay.Migrate(patched);
        using View view = carried.NewView(1);
        Equal((6L, 4L), (view.Player(1)["gold"].Integer, view.Player(1)["fame"].Integer));
    }

    public static void SnapshotsRestoreInMidChoice()
    {
        using Pack pack = Games.Yard();
        using Match match = pack.Start();
        match.Apply(1, "tip");
        byte[] saved = match.Save();
        Match[] copies = [pack.Restore(saved), pack.RestoreTrusted(saved), pack.RestoreTrusted(match.SaveImage())];
        foreach (Match restored in copies)
        {
            Equal(match.Checksum, restored.Checksum);
            restored.Apply(1, "answer yes");
            Equal(3, restored.Gold(1));
        }
        Equal(match.GetJournal(), pack.Restore(saved).GetJournal());
        Fails(Status.Invalid, () => pack.Restore(match.SaveImage()));
        Fails(Status.Invalid, () => pack.Restore([]));
        Fails(Status.Invalid, () => Pack.Load("duel").Restore(saved));
        saved[saved.Length / 2] ^= 1;
        Has("damaged", Fails(Status.Invalid, () => pack.Restore(saved)));
        Throws<ArgumentNullException>(() => pack.Restore(null!));
    }
}

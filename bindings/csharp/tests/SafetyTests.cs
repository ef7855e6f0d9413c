// No use crashes the process or leaks: stale and freed objects, bad arguments, threads and the collector.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using static Cantrip.Tests.Expect;

namespace Cantrip.Tests;

internal static class SafetyTests
{
    public static void StaleValuesAndMovesThrow()
    {
        using Pack pack = Games.Yard();
        using Match match = pack.Start();
        using View view = match.NewView(1);
        using Expression gold = pack.Compile("viewer.gold");
        foreach (Action change in new Action[] { view.Update, view.Follow, () => view.TryStep(out _) })
        {
            Value hand = view.Player(1)["hand"];
            change();
            Throws<InvalidOperationException>(() => _ = hand[0]);
        }
        Value player = view.Player(1);
        Value answer = view.Evaluate(gold);
        view.Explain(player.Handle, "gold");
        Throws<InvalidOperationException>(() => _ = answer.Integer);
        Equal("player", player.Text);

        Action[] changes = [() => match.ListMoves(2), () => match.Apply(2, "earn"), () => match.NewSearch(2, 1)];
        foreach (Action change in changes)
        {
            Move move = match.Find(1, "earn");
            change();
            Throws<InvalidOperationException>(() => match.Choose(move));
            Equal((1, "earn"), (move.Seat, move.Text));
        }
        MoveList moves = match.ListMoves(1);
        match.ListMoves(2);
        Throws<InvalidOperationException>(() => _ = moves[0]);
        Equal(5, match.Gold(1));
    }

    public static void DefaultStructsAreEmpty()
    {
        Equal(("", 0, true), (default(Value)["hand"][0].Text, default(Value).Count, default(Value).IsNone));
        Equal((StepKind.None, 0, 0), (default(Step).Kind, default(MoveList).Count, default(Tooltip).Count));
        Throws<InvalidOperationException>(() => _ = default(Move).Text);
    }

    public static void BadArgumentsThrow()
    {
        using Pack pack = Games.Yard();
        using Match match = pack.Start();
        ulong before = match.Checksum;
        Throws<ArgumentException>(() => match.Apply(1, "earn\0 more"));
        Throws<ArgumentException>(() => match.Apply(1, "\uD800"));
        Throws<ArgumentNullException>(() => match.Apply(1, null!));
        Throws<ArgumentException>(() => Pack.Load("duel\0"));
        Throws<ArgumentException>(() => pack.GetName("gold\0"));
        Throws<ArgumentOutOfRangeException>(() => pack.Start(new() { Recording = (Recording)9 }));
        Fails(Status.Misuse, match.Start);
        foreach (int number in new[] { int.MinValue, -2, 1_000_001, int.MaxValue })
        {
            Throws<ArgumentOutOfRangeException>(() => _ = match.ListMoves(1)[number]);
            Action[] calls =
            [
                () => match.Choose(number), () => match.ListMoves(number), () => match.Apply(number, "earn"),
                () => match.NewView(number), () => match.GetViewJson(number), () => match.Imagine(number),
                () => match.Undo(number), () => match.KeepHistory(number), () => match.Advance(Math.Min(number, -1)),
                () => match.NewSearch(number, 1), () => match.NewSearch(1, number),
                () => match.Suggest(number, new Bot("random")), () => pack.Start(new() { Players = number }),
            ];
            Array.ForEach(calls, call => Throws<CantripException>(call));
            True(!match.HasWon(number) && !match.HasResigned(number) && !match.CanUndo(number));
        }
        Equal(before, match.Checksum);
    }

    public static void AMatchThatHasNotStartedRefusesPlay()
    {
        using Pack pack = Games.Yard();
        using Match match = pack.NewMatch();
        Action[] calls =
        [
            () => match.ListMoves(1), () => match.Apply(1, "earn"), () => match.Save(), () => match.Imagine(1),
            () => match.GetPosition(), () => match.NewSearch(1, 1), () => match.NewView(1).Evaluate(pack.Compile("1")),
        ];
        Array.ForEach(calls, call => Fails(Status.Misuse, call));
    }

    public static void AnyOrderOfDisposalIsSafe()
    {
        var random = new Random(1);
        for (int round = 0; round < 100; round++)
        {
            Pack pack = Games.Yard();
            Match match = pack.Start();
            View view = match.NewView(1);
            Search search = match.NewSearch(1, 1000);
            Expression gold = pack.Compile("viewer.gold");
            var replay = new Replay(match.GetJournal());
            replay.Finish();
            Match clone = replay.Match.Clone();
            View replayed = replay.Match.NewView(1);
            view.Follow();
            Value player = replayed.Player(1);
            var uses = new List<(IDisposable Thing, Action Use)>
            {
                (pack, () => pack.Start().Dispose()),
                (match, () => match.Clone().Apply(1, "earn")),
                (view, view.Update),
                (search, () => search.Run(5)),
                (replay, () => replay.Step()),
                (clone, () => clone.Apply(1, "earn")),
                (replayed, () => Equal(5, player["gold"].Integer)),
            };
            while (uses.Count > 0)
            {
                int index = random.Next(uses.Count);
                uses[index].Thing.Dispose();
                uses[index].Thing.Dispose();
                Throws<ObjectDisposedException>(uses[index].Use);
                uses.RemoveAt(index);
                uses.ForEach(other => other.Use());
            }
            gold.Dispose();
            Throws<ObjectDisposedException>(() => Games.StartYard().NewView(1).Evaluate(gold));
        }
    }

    public static void ThreadsAndTheCollectorTakeTurns()
    {
        using Match match = Games.StartYard();
        Parallel.For(0, 4, _ =>
        {
            for (int i = 0; i < 500; i++)
            {
                // The view is left to the finaliser, which unlinks it from a match that is being played.
                match.NewView(1).Follow();
                match.Apply(1, "earn");
                if (i % 20 == 0)
                {
                    GC.Collect();
                }
            }
        });
        Equal(5 + (4 * 500), match.Gold(1));
    }

    public static void DisposalWaitsForACallOnAnotherThread()
    {
        using Pack pack = Pack.Load("duel");
        Search search = pack.Start().NewSearch(1, 1_000_000, seed: 1);
        using var started = new ManualResetEventSlim();
        var running = Task.Run(() => Throws<ObjectDisposedException>(() =>
        {
            while (true)
            {
                search.Run(1000);
                started.Set();
                Thread.Yield();
            }
        }));
        started.Wait();
        search.Dispose();
        Equal(nameof(Search), running.Result.ObjectName);
    }

    public static void MemoryDoesNotGrow()
    {
        using Pack pack = Pack.Load("innovation");
        foreach (bool disposes in new[] { true, false })
        {
            // Kept, the second lot would take over 300 MB.
            Churn(pack, 500, disposes);
            long before = Resident();
            Churn(pack, 3000, disposes);
            long growth = Resident() - before;
            True(growth < 100 << 20, $"it has grown by {growth} bytes");
        }
    }

    private static long Resident()
    {
        using var process = Process.GetCurrentProcess();
        return process.WorkingSet64;
    }

    private static void Churn(Pack pack, int matches, bool disposes)
    {
        for (int i = 0; i < matches; i++)
        {
            if (i % 50 == 0)
            {
                // This starts no collection. It only keeps a busy machine from starving the finaliser.
                GC.WaitForPendingFinalizers();
            }
            Match match = pack.Start();
            IDisposable[] things = [match, match.NewView(1), match.Clone(), pack.Compile("1")];
            foreach (IDisposable thing in things.Where(_ => disposes))
            {
                thing.Dispose();
            }
        }
    }
}

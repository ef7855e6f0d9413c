// Settings, commands, bots, undo and copies.
using System;
using System.Collections.Generic;
using System.Linq;
using static Cantrip.Tests.Expect;

namespace Cantrip.Tests;

internal static class PlayTests
{
    public static void SettingsApply()
    {
        using Pack pack = Games.Yard();
        using Match match =
            pack.Start(new() { Players = 3, Seed = ulong.MaxValue, Options = { ["purse"] = "9007199254740993" } });
        Equal(3, match.Players);
        Equal(9007199254740993, match.Gold(3));
        Has("\nseed 18446744073709551615\n", match.GetJournal());

        using Match placed = pack.Start(new() { Position = match.GetPosition(), Recording = Recording.None });
        Equal(match.Checksum, placed.Checksum);
        Has("no journal", Fails(Status.Misuse, () => placed.GetJournal()));

        Fails(Status.Invalid, () => pack.Start(new() { Players = 4 }));
        Has("wallet", Fails(Status.Invalid, () => pack.Start(new() { Options = { ["wallet"] = "1" } })));
        Has("silver", Fails(Status.Invalid, () => pack.Start(new() { Position = "p1 { silver 1 }" })));
    }

    public static void SeedsAreRandomUnlessGiven()
    {
        using Pack pack = Pack.Load("duel");
        Equal(1, CountDeals(pack, new() { Seed = 0 }));
        Equal(10, CountDeals(pack, new()));
    }

    public static void CommandsGiveResultsOrThrow()
    {
        using Match match = Games.StartYard();
        Equal(Outcome.Applied, match.Apply(1, "earn"));
        Equal(Outcome.Applied, match.Apply(Viewer.Host, "p1 earn"));
        Equal(Outcome.Cancelled, match.Apply(1, "beg"));
        Has("Nobody gives.", match.Message);
        Has("fly", Fails(Status.Refused, () => match.Apply(1, "fly")));
        Has("zero", Fails(Status.Fault, () => match.Apply(Viewer.Host, "p2 share")));
        Equal(7, match.Gold(1));
        Has("\"gold\":7", match.GetViewJson(2));

        Equal(Outcome.Applied, match.Choose(match.Find(2, "boast")));
        True(match.IsOver && match.HasWon(2) && !match.HasWon(1));
        Equal(Ending.ByRules, match.Ending);
    }

    public static void ResignationAndInvariantsAreTold()
    {
        using Match match = Games.StartYard(new() { Options = { ["purse"] = "0" } });
        match.CheckInvariants();
        match.Apply(1, "tip");
        match.Apply(1, "answer no");
        Has("solvent", Fails(Status.Failed, match.CheckInvariants));
        match.Apply(1, "resign");
        True(match.HasResigned(1) && !match.HasResigned(2));
        Equal(Ending.ByResignation, match.Ending);
    }

    public static void MovesAreListedAndAimed()
    {
        using Match match = Games.StartYard();
        Equal("1 2",
            string.Join(" ", match.ListMoves(Viewer.Host).Select(move => move.Seat).Distinct().OrderBy(seat => seat)));
        Equal(2, match.ListMoves(1).Count(move => move.Text.StartsWith("summon", StringComparison.Ordinal)));
        Move dig = match.Find(1, "dig");
        True(!match.Aim(ref dig, 1, 19));
        True(match.Aim(ref dig, 12, 19));
        match.Choose(dig);
        Equal(10 + 20, match.Gold(1));
        Has("(10,20)", dig.Text);
    }

    public static void ReadingKeepsTheListOfMoves()
    {
        using Pack pack = Games.Yard();
        using Match match = pack.Start(new() { History = 1 });
        match.Apply(Viewer.Host, "p1 earn");
        Move earn = match.Find(2, "earn");
        using View view = match.NewView(1);
        Action[] reads =
        [
            view.Follow, match.CheckInvariants, () => match.GetViewJson(1), () => match.GetPosition(),
            () => match.Save(), () => view.Explain(view.Player(1).Handle, "gold"),
            () => match.CanUndo(1), () => match.CanBackOut(1), () => match.Imagine(1), () => match.KeepHistory(2),
            () => view.Evaluate(pack.Compile("can earn(viewer)")),
        ];
        foreach (Action read in reads)
        {
            read();
            Equal((2, "earn"), (earn.Seat, earn.Text));
        }
        match.Choose(earn);
        Equal(6, match.Gold(2));
    }

    public static void UndoAndBackingOutReturnCosts()
    {
        using Match match = Games.StartYard(new() { History = 10 });
        ulong before = match.Checksum;
        True(!match.CanUndo(1));
        match.Apply(1, "earn");
        True(match.CanUndo(1) && !match.CanUndo(2));
        Fails(Status.Refused, () => match.Undo(2));
        match.Undo(1);
        Equal(before, match.Checksum);

        match.Apply(1, "tip");
        Equal(Phase.Asking, match.Phase);
        match.Apply(1, "answer yes");
        Equal(3, match.Gold(1));
        True(match.CanBackOut(1));
        match.BackOut(1);
        Equal(5, match.Gold(1));

        match.KeepHistory(0);
        match.Apply(1, "earn");
        True(!match.CanUndo(Viewer.Host));
    }

    public static void RestoredMatchesUndoWhatCameBeforeTheSave()
    {
        using Pack pack = Games.Yard();
        using Match match = pack.Start();
        match.Apply(1, "earn");
        byte[] saved = match.Save();
        True(!pack.Restore(saved).CanUndo(Viewer.Host));
        Match[] copies = [pack.Restore(saved, history: 5), pack.RestoreTrusted(saved, history: 5)];
        foreach (Match copy in copies)
        {
            copy.Undo(Viewer.Host);
            Equal(5, copy.Gold(1));
        }
    }

    public static void MessagesSayWhatToDoInCSharp()
    {
        using Pack pack = Games.Yard();
        using Match match = pack.Start(new() { Recording = Recording.None });
        Has("call View.Follow", Throws<CantripException>(() => match.NewView(1).TryStep(out _)).Message);
        Has("Recording.Full, or use Match.SaveImage", Throws<CantripException>(() => match.Save()).Message);
        Has("Match.SaveImage", match.Message);
        Has("Pack.RestoreTrusted", Fails(Status.Invalid, () => pack.Restore(match.SaveImage())));
    }

    public static void ClonesAreExactAndPreviewsAreNot()
    {
        using Pack pack = Pack.Load("duel");
        using Match match = pack.Start(new() { Seed = 3 });
        ulong before = match.Checksum;
        using Match clone = match.Clone();
        Equal(before, clone.Checksum);
        clone.PlayOut();

        Move move = match.ListMoves(1)[0];
        using Match preview = match.Imagine(1, 5);
        using Match again = match.Imagine(1, 5);
        Equal(preview.Checksum, again.Checksum);
        Equal(match.GetViewJson(1), preview.GetViewJson(1));
        True(preview.Checksum != before);
        Throws<ArgumentException>(() => preview.Choose(move));
        preview.Choose(move.Index);
        Equal(before, match.Checksum);
        match.Choose(move);
    }

    public static void SearchesRunInSlices()
    {
        using Match match = Games.StartYard();
        using Search whole = match.NewSearch(1, 300, seed: 2);
        using Search sliced = match.NewSearch(1, 300, seed: 2);
        True(sliced.GetCandidates().All(move => move is { Visits: 0, Value: null }));
        True(!whole.Run(int.MaxValue));
        True(sliced.Run(1));
        while (sliced.Run(20))
        {
        }
        Equal(Figures(whole), Figures(sliced));
        True(sliced.Playouts is > 0 and <= 300);
        Equal("boast", sliced.Best!.Text);
        True(sliced.Best.Value is > 0.9 and <= 1);
        Throws<ArgumentOutOfRangeException>(() => sliced.Run(0));
        Has("wizard", Throws<CantripException>(() => match.Suggest(1, new Bot("wizard"))).Message);
    }

    private static string Figures(Search search) =>
        string.Join(", ", search.GetCandidates().Select(move => $"{move} {move.Visits} {move.Value}"));

    private static int CountDeals(Pack pack, MatchSettings settings)
    {
        var checksums = new HashSet<ulong>();
        for (int i = 0; i < 10; i++)
        {
            using Match match = pack.Start(settings);
            checksums.Add(match.Checksum);
        }
        return checksums.Count;
    }
}

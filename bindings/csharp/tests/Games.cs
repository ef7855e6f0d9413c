// The packs and the ways of playing that the tests share.
using System.IO;
using System.Linq;

namespace Cantrip.Tests;

internal static class Games
{
    internal static readonly string[] Shipped = ["arena", "duel", "innovation", "tower"];

    internal static string YardRules => File.ReadAllText(Path.Combine(Runner.Tree, "bindings/csharp/tests/yard.rules"));

    internal static Pack Yard(string more = "") => Pack.Load(new RuleFile("yard.rules", YardRules + more));

    internal static Match StartYard(MatchSettings? settings = null)
    {
        using Pack pack = Yard();
        return pack.Start(settings);
    }

    internal static Move Find(this Match match, int seat, string start) =>
        match.ListMoves(seat).First(move => move.Text.StartsWith(start, System.StringComparison.Ordinal));

    internal static long Gold(this Match match, int seat)
    {
        using View view = match.NewView(Viewer.Spectator);
        return view.Player(seat)["gold"].Integer;
    }

    /// <summary>Gives each seat a turn, and lets time pass if no rule is asking.</summary>
    internal static void PlayRound(this Match match, Bot bot, bool hasClock)
    {
        for (int seat = 1; seat <= match.Players && !match.IsOver; seat++)
        {
            if (match.Suggest(seat, bot) is Move move)
            {
                match.Choose(move);
            }
        }
        if (hasClock && match.Phase == Phase.Playing)
        {
            match.Advance(20);
        }
    }

    internal static void PlayOut(this Match match, bool hasClock = false)
    {
        var bot = new Bot("eager", 1);
        for (int round = 0; !match.IsOver; round++)
        {
            Expect.True(round < 100_000, "the game does not end");
            match.PlayRound(bot, hasClock);
        }
    }

    internal static bool HasClock(string name) => name is "arena" or "tower";
}

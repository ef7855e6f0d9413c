// Values, steps, tooltips and expressions.
using System;
using System.Collections.Generic;
using System.Linq;
using static Cantrip.Tests.Expect;

namespace Cantrip.Tests;

internal static class ViewTests
{
    public static void ValuesAreTypedAndPrivate()
    {
        using Pack pack = Games.Yard();
        using Match match = pack.Start();
        using View view = match.NewView(1);
        Value pup = view.Player(1)["hand"].Single(beast => beast.Is(pack.GetName("pup")));
        Equal((ValueKind.Entity, "pup", "Welpe 🐕"), (pup.Kind, pup.Text, pup["name"].Text));
        Value power = view.Find(pup.Handle)[pack.GetName("power")];
        Equal(("power", 2L + 3 + 3, 2L, true), (power.Key, power.Integer, power.Base.Integer, power.IsModified));
        True(!view.Player(1)["gold"].IsModified);
        Equal("playing", view.Root["phase"].Text);
        Equal("game", view.Game.Text);
        Equal("Nobody gives.", view.Root["blocked"][0]["reason"].Text);
        Equal(string.Join(", ", match.ListMoves(1)),
            string.Join(", ", view.Root["legal"].Select(move => move["text"])));

        Equal(ValueKind.Integer, view.Player(1)["secret"].Kind);
        True(view.Player(2)["secret"].IsNone);
        Equal("Back Back", string.Join(" ", view.Player(2)["hand"].Select(back => back.Kind)));
        True(view.Find(999)["hand"][-1][int.MaxValue].IsNone);
        Throws<KeyNotFoundException>(() => _ = pup["powr"]);
        Throws<ArgumentOutOfRangeException>(() => view.Player(0));
        Throws<ArgumentOutOfRangeException>(() => view.Player(3));
    }

    public static void StepsTellWhatHappened()
    {
        using Match match = Games.StartYard(new() { History = 5 });
        using View view = match.NewView(2);
        view.Follow();
        match.Apply(1, "earn");
        Equal(5, view.Player(1)["gold"].Integer);
        List<string> steps = Take(view);
        True(steps.Contains("gold 5 to 6") && steps.Contains("on_earn by -3"), string.Join("|", steps));
        Equal(6, view.Player(1)["gold"].Integer);

        match.Choose(match.Find(1, "summon ox"));
        steps = Take(view);
        True(steps.Contains("hand to field") && steps.Contains("turned to ox"), string.Join("|", steps));
        match.Undo(Viewer.Host);
        True(Take(view).Contains("Undone"));
    }

    public static void StepsKeepAClientsOwnHandTrue()
    {
        using Pack pack = Pack.Load("duel");
        using Match match = pack.NewMatch(new() { Seed = 11 });
        using View view = match.NewView(1);
        view.Follow();
        match.Start();
        var bot = new Bot("eager", 1);
        var hand = new List<int>();
        for (; !match.IsOver; match.PlayRound(bot, hasClock: false))
        {
            while (view.TryStep(out Step step))
            {
                Mirror(view, step, hand);
            }
            using View fresh = match.NewView(1);
            Equal(string.Join(" ", fresh.Player(1)["hand"].Select(card => card.Handle)), string.Join(" ", hand));
        }
    }

    public static void TooltipsAccountForAField()
    {
        using Match match = Games.StartYard();
        using View view = match.NewView(1);
        int pup = view.Player(1)["hand"].Single(beast => beast.Text == "pup").Handle;
        Tooltip tip = view.Explain(pup, "power");
        Equal((2L, 8L, true), (tip.Base.Integer, tip.Value.Integer, tip.IsComplete));
        Equal("banner.rally += 3 = 5, banner.rally += 3 = 8",
            string.Join(", ", tip.Select(line => $"{line.Rule} {line.Operation} {line.Amount} = {line.Value}")));
        True(tip.All(line => line.IsKnown && line.Mechanic.Length == 0 && view.Find(line.Source).Text == "banner"));
        Fails(Status.Refused, () => view.Explain(view.Player(2).Handle, "secret"));
        Fails(Status.Refused, () => view.Explain(pup, default(Name)));
    }

    public static void ExpressionsKeepSecrets()
    {
        using Pack pack = Games.Yard();
        using Match match = pack.Start();
        using View view = match.NewView(1);
        using Expression sum = pack.Compile("subject.power + viewer.gold", "beast");
        Equal(5 + 5, view.Evaluate(sum, view.Player(1)["hand"].Single(beast => beast.Text == "ox").Handle).Integer);
        Equal(long.MinValue + 1, view.Evaluate(pack.Compile("-9223372036854775807")).Integer);
        Equal("{x: 1, y: 2}", view.Evaluate(pack.Compile("(1, 2)")).ToString());

        using Expression secret = pack.Compile("p2.secret == 0");
        Fails(Status.Refused, () => view.Evaluate(secret));
        True(!view.TryEvaluate(secret, 0, out _));
        True(match.NewView(2).TryEvaluate(secret, 0, out Value answer) && answer.Boolean);
        Has("nothing", Fails(Status.Invalid, () => pack.Compile("nothing + 1")));
        Fails(Status.Fault, () => view.Evaluate(pack.Compile("1 / (viewer.gold - 5)")));
        Fails(Status.Misuse, () => view.Evaluate(Games.Yard().Compile("1")));
    }

    public static void DrawingMakesNoGarbage()
    {
        var allocated = (Func<long>)Delegate.CreateDelegate(
            typeof(Func<long>), typeof(GC), "GetAllocatedBytesForCurrentThread");
        using Pack pack = Pack.Load("innovation");
        using Match match = pack.Start(new() { Seed = 1 });
        using View view = match.NewView(1);
        using Expression count = pack.Compile("count(viewer.hand)");
        view.Follow();
        long first = Draw(match, view, count);
        True(first > 1000);
        Draw(match, view, count);
        long before = allocated();
        long again = Draw(match, view, count);
        Equal(0, allocated() - before);
        Equal(first, again);
    }

    private static long Draw(Match match, View view, Expression count)
    {
        view.Update();
        long sum = view.TryStep(out _) ? 0 : Read(view.Root) + view.Player(1)["hand"].Count;
        sum += view.Evaluate(count).Integer;
        foreach (Move move in match.ListMoves(1))
        {
            sum += move.Text.Length;
        }
        return sum;
    }

    private static long Read(Value value)
    {
        long sum = (int)value.Kind + value.Text.Length + value.Key.Length;
        foreach (Value part in value)
        {
            sum += Read(part);
        }
        return sum;
    }

    private static void Mirror(View view, Step step, List<int> hand)
    {
        bool IsHand(Value place) => place.Text == "hand" && place.Handle == view.Player(1).Handle;

        if (step.Kind == StepKind.Reset)
        {
            hand.Clear();
            hand.AddRange(view.Player(1)["hand"].Select(card => card.Handle));
        }
        if (step.Kind == StepKind.Renamed && hand.Contains(step.Old.Handle))
        {
            hand[hand.IndexOf(step.Old.Handle)] = step.Handle;
        }
        if (IsHand(step.From))
        {
            hand.RemoveAt(step.FromIndex);
        }
        if (IsHand(step.To))
        {
            hand.Insert(step.Index, step.Handle);
        }
    }

    private static List<string> Take(View view)
    {
        var steps = new List<string>();
        while (view.TryStep(out Step step))
        {
            steps.Add(step.Kind switch
            {
                StepKind.Changed => $"{step.Field} {step.Old} to {step.New}",
                StepKind.Moved => $"{step.From.Text} to {step.To.Text}",
                StepKind.Turned => $"turned to {view.Find(step.Handle).Text}",
                StepKind.Event => $"{step.EventType} by {step.EventFields["agent"].Handle}",
                _ => step.Kind.ToString(),
            });
        }
        return steps;
    }
}

// Plays games at random through the binding, as decisions.c does through the C API, and prints the same figures.
// usage: Decisions PACK choose|journal|view GAMES
using System;
using System.Globalization;
using System.Runtime.InteropServices;

namespace Cantrip.Bench;

internal sealed class Decisions(Pack pack, string job)
{
    private const int MostDecisions = 5000;
    private readonly Name table = pack.GetName("table");
    private ulong random;
    private long decisions;
    private long sum;

    private static void Main(string[] arguments)
    {
        using Pack pack = Pack.Load(arguments[0]);
        int games = int.Parse(arguments[2], CultureInfo.InvariantCulture);
        new Decisions(pack, arguments[1]).Play(0); // This has the code compiled.
        var run = new Decisions(pack, arguments[1]);
        long start = clock();
        for (int game = 0; game < games; game++)
        {
            run.Play(game);
        }
        Console.WriteLine(FormattableString.Invariant($"{(clock() - start) / 1e6} {run.decisions} {run.sum}"));
    }

    /// <summary>The process's CPU time, in microseconds.</summary>
    [DllImport("libc")]
    private static extern nint clock();

    private static long Read(Value value)
    {
        long sum = (long)value.Kind + value.Integer;
        foreach (Value part in value)
        {
            sum += Read(part);
        }
        return sum;
    }

    private void Play(int game)
    {
        Recording recording = job == "journal" ? Recording.Full : Recording.None;
        using Match match = pack.Start(new() { Seed = (ulong)game, Recording = recording });
        using View? view = job == "view" ? match.NewView(1) : null;
        for (int i = 0; i < MostDecisions && !match.IsOver; i++, decisions++)
        {
            if (view != null)
            {
                view.Update();
                sum += Read(view.Root[table]);
            }
            MoveList moves = match.ListMoves(Viewer.Host);
            random = (random * 6364136223846793005) + 1442695040888963407;
            match.Choose((int)((random >> 32) * (ulong)moves.Count >> 32));
        }
        sum += match.HasWon(1) ? 1 : 0;
    }
}

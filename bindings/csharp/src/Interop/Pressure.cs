// Starts a collection when objects that were never disposed pile up.
using System;

namespace Cantrip.Interop;

/// <summary>
/// The collector sees a match as a hundred bytes. GC.AddMemoryPressure will not do: Mono ignores it, and .NET then
/// collects even in a program that disposes everything. Here a collection needs the total to have doubled.
/// </summary>
internal static class Pressure
{
    private const long Allowance = 64 << 20;
    private static readonly object Guard = new();
    private static long total;
    private static long lowest;

    internal static void Add(int bytes)
    {
        lock (Guard)
        {
            total += bytes;
            if (total <= (2 * lowest) + Allowance)
            {
                return;
            }
            lowest = total;
        }
        GC.Collect();
    }

    internal static void Remove(int bytes)
    {
        lock (Guard)
        {
            total -= bytes;
            lowest = Math.Min(lowest, total);
        }
    }
}

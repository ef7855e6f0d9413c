// Starts a collection when objects that were never disposed pile up.
using System;

namespace Cantrip.Interop;

/// <summary>
/// The collector sees a match as a hundred bytes. GC.AddMemoryPressure will not do: Mono ignores it, and .NET then
/// collects even in a program that disposes everything. Here a collection needs the total to be twice what has outlived
/// the last one. Newer objects do not count towards that, or a slow finaliser would put off each collection further.
/// </summary>
internal static class Pressure
{
    private const long Allowance = 64 << 20;
    private static readonly object Guard = new();
    private static long total;
    private static long survivors;
    private static int collections;

    /// <summary>Returns what Remove needs to know of the object's age.</summary>
    internal static int Add(int bytes)
    {
        int born;
        lock (Guard)
        {
            born = collections;
            total += bytes;
            if (total <= (2 * survivors) + Allowance)
            {
                return born;
            }
            survivors = total;
            collections++;
        }
        GC.Collect();
        return born;
    }

    internal static void Remove(int bytes, int born)
    {
        lock (Guard)
        {
            total -= bytes;
            survivors -= born == collections ? 0 : bytes;
        }
    }
}

// Lets one thread at a time into an object of the library's.
using System.Runtime.CompilerServices;
using System.Threading;

namespace Cantrip.Interop;

/// <summary>
/// Every read of a value passes here, and a Monitor would cost more than the read. The gate is not re-entrant, and need
/// not be, since the library never calls back.
/// </summary>
internal sealed class Gate
{
    private int isTaken;
    private int waiting;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Enter()
    {
        // A thread that is in and out all the time, as with a search's slices, must not shut the others out.
        if (Volatile.Read(ref waiting) != 0 || Interlocked.Exchange(ref isTaken, 1) != 0)
        {
            Wait();
        }
    }

    internal void Exit() => Volatile.Write(ref isTaken, 0);

    private void Wait()
    {
        Interlocked.Increment(ref waiting);
        try
        {
            lock (this)
            {
                for (var spin = default(SpinWait); Interlocked.Exchange(ref isTaken, 1) != 0;)
                {
                    spin.SpinOnce();
                }
            }
        }
        finally
        {
            Interlocked.Decrement(ref waiting);
        }
    }
}

// Owns one of the library's objects, and frees it once nothing needs it.
using System;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Cantrip.Interop;

/// <summary>
/// An object is freed when it has been disposed or collected, and so has all that depends on it. Each call on it holds
/// its gate. A match shares its gate with its views, since even freeing a view changes the match.
/// </summary>
internal sealed class Resource : IDisposable
{
    private readonly Species species;
    private readonly int born;
    private readonly Resource? owner;
    private int users = 1;
    private bool isClosed;

    /// <summary>The caller holds the owner, or something that depends on it.</summary>
    internal Resource(Species species, IntPtr pointer, Resource? owner = null, Gate? gate = null)
    {
        this.species = species;
        Gate = gate ?? new Gate();
        if (pointer == IntPtr.Zero)
        {
            isClosed = true;
            throw CantripException.From(Status.NoMemory);
        }
        Pointer = pointer;
        this.owner = owner;
        if (owner != null)
        {
            Interlocked.Increment(ref owner.users);
        }
        born = Pressure.Add(species.Weight);
    }

    ~Resource() => Close();

    /// <summary>It is valid while this, or anything that depends on it, is held.</summary>
    internal IntPtr Pointer { get; }

    internal Gate Gate { get; }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Lease Hold()
    {
        Gate.Enter();
        if (isClosed)
        {
            Refuse();
        }
        return new Lease(this);
    }

    public void Dispose()
    {
        Close();
        GC.SuppressFinalize(this);
    }

    private void Refuse()
    {
        Gate.Exit();
        throw new ObjectDisposedException(species.Name);
    }

    private void Close()
    {
        Gate.Enter();
        bool wasOpen = !isClosed;
        isClosed = true;
        Gate.Exit();
        if (wasOpen)
        {
            Release();
        }
    }

    private void Release()
    {
        if (Interlocked.Decrement(ref users) == 0)
        {
            Gate.Enter();
            species.Free?.Invoke(Pointer);
            Gate.Exit();
            Pressure.Remove(species.Weight, born);
            owner?.Release();
        }
    }
}

/// <summary>Keeps a resource from other threads, and from being freed, until the end of a using statement.</summary>
internal readonly ref struct Lease(Resource? resource)
{
    internal IntPtr Pointer => resource!.Pointer;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Dispose() => resource?.Gate.Exit();
}

/// <summary>A sort of object: its name in messages, how it is freed, and about how many bytes it takes.</summary>
internal sealed class Species(string name, Action<IntPtr>? free, int weight)
{
    internal static readonly Species Pack = new(nameof(Pack), p => Native.cantrip_pack_free(p), 1 << 20);
    internal static readonly Species Match = new(nameof(Match), p => Native.cantrip_match_free(p), 64 << 10);
    internal static readonly Species View = new(nameof(View), p => Native.cantrip_view_free(p), 128 << 10);
    internal static readonly Species Search = new(nameof(Search), p => Native.cantrip_search_free(p), 1 << 20);
    internal static readonly Species Replay = new(nameof(Replay), p => Native.cantrip_replay_free(p), 1 << 20);
    internal static readonly Species Expression =
        new(nameof(Expression), p => Native.cantrip_expression_free(p), 4 << 10);

    // A replay frees its own pack and match.
    internal static readonly Species ReplayedPack = new(nameof(Pack), null, 0);
    internal static readonly Species ReplayedMatch = new(nameof(Match), null, 0);

    internal string Name => name;

    internal Action<IntPtr>? Free => free;

    internal int Weight => weight;
}

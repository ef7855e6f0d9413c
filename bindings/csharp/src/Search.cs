// A bot's search, run in slices that fit in a frame.
using System;
using System.Collections.Generic;
using Cantrip.Interop;
using static Cantrip.Interop.Native;

namespace Cantrip;

/// <summary>
/// A search among one seat's moves. It no longer needs its match, and can be read between any two slices.
/// </summary>
public sealed class Search : IDisposable
{
    private readonly Resource resource;

    internal Search(Resource resource) => this.resource = resource;

    /// <summary>The playouts that have ended.</summary>
    public int Playouts
    {
        get
        {
            using Lease search = resource.Hold();
            return cantrip_search_playouts(search.Pointer);
        }
    }

    /// <summary>The best move so far, or null if the seat has none.</summary>
    public Candidate? Best
    {
        get
        {
            using Lease search = resource.Hold();
            int best = cantrip_search_best(search.Pointer);
            return best < 0 ? null : new Candidate(search.Pointer, best);
        }
    }

    /// <summary>Every move as it stands now, in the order of the seat's list.</summary>
    public IReadOnlyList<Candidate> GetCandidates()
    {
        using Lease search = resource.Hold();
        var candidates = new Candidate[cantrip_search_move_count(search.Pointer)];
        for (int i = 0; i < candidates.Length; i++)
        {
            candidates[i] = new Candidate(search.Pointer, i);
        }
        return candidates;
    }

    /// <summary>
    /// Runs one slice, and returns true if there is more to do. The result does not depend on the slices.
    /// </summary>
    /// <param name="work">How much to do, from 1. A unit is about one simple move.</param>
    public bool Run(int work)
    {
        if (work < 1)
        {
            throw new ArgumentOutOfRangeException(nameof(work), work, "A slice is at least 1 unit of work.");
        }
        using Lease search = resource.Hold();
        Status status = cantrip_search_run(search.Pointer, work);
        return status is Status.Ok or Status.End ? status == Status.Ok : throw CantripException.From(status);
    }

    /// <summary>Stops the search for good, and frees it.</summary>
    public void Dispose() => resource.Dispose();
}

/// <summary>What a search had found about one move when this was read.</summary>
public sealed class Candidate
{
    internal Candidate(IntPtr search, int index)
    {
        Text = Utf8.Read(cantrip_search_move_text(search, index));
        Visits = cantrip_search_visits(search, index);
        double value = cantrip_search_value(search, index);
        Value = value < 0 ? null : value;
    }

    /// <summary>The move as the seat gives it to <see cref="Match.Apply"/>.</summary>
    public string Text { get; }

    /// <summary>Its playouts.</summary>
    public int Visits { get; }

    /// <summary>Their mean for the seat, from 0 for a loss to 1 for a win. It is null if there has been none.</summary>
    public double? Value { get; }

    /// <summary>Its <see cref="Text"/>.</summary>
    public override string ToString() => Text;
}

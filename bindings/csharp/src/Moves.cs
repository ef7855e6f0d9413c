// A match's list of legal moves, read in place.
using System;
using System.Collections;
using System.Collections.Generic;
using Cantrip.Interop;

namespace Cantrip;

/// <summary>A legal move. It lasts until its match's next command or listing, and after that it throws.</summary>
public readonly struct Move
{
    internal Move(Match match, long listing, int index)
    {
        Match = match;
        Listing = listing;
        Index = index;
    }

    /// <summary>Its place in the list. That is also its place among the `legal` of an up-to-date view.</summary>
    public int Index { get; }

    /// <summary>The seat that it belongs to.</summary>
    public int Seat
    {
        get
        {
            using Lease match = Hold();
            return Native.cantrip_match_move_seat(match.Pointer, Index);
        }
    }

    /// <summary>The move as a command for <see cref="Match.Apply"/>, from the viewer who listed it.</summary>
    public string Text
    {
        get
        {
            using Lease match = Hold();
            return Match!.Texts.Read(Native.cantrip_match_move_text(match.Pointer, Index));
        }
    }

    internal Match? Match { get; }

    internal long Listing { get; }

    /// <summary>Its <see cref="Text"/>.</summary>
    public override string ToString() => Text;

    private Lease Hold() => (Match ?? throw new InvalidOperationException("The move was never listed.")).Hold(this);
}

/// <summary>The legal moves of one listing. Neither the list nor a foreach over it makes garbage.</summary>
public readonly struct MoveList : IReadOnlyList<Move>
{
    private readonly Match match;
    private readonly long listing;

    internal MoveList(Match match, long listing, int count)
    {
        this.match = match;
        this.listing = listing;
        Count = count;
    }

    /// <inheritdoc/>
    public int Count { get; }

    /// <inheritdoc/>
    public Move this[int index] => index >= 0 && index < Count
        ? new Move(match, listing, index)
        : throw new ArgumentOutOfRangeException(nameof(index));

    /// <summary>Goes through the moves in order.</summary>
    public ListEnumerator<MoveList, Move> GetEnumerator() => new(this);

    IEnumerator<Move> IEnumerable<Move>.GetEnumerator() => GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

// A match's list of legal moves, read in place.
using System;
using System.Collections;
using System.Collections.Generic;
using Cantrip.Interop;

namespace Cantrip;

/// <summary>A legal move. It can be chosen until its match's next command or listing, and read for ever.</summary>
public readonly struct Move
{
    private readonly string? text;

    /// <summary>The caller holds the match's gate, and the listing is the current one.</summary>
    internal Move(Match match, long listing, int index)
    {
        Match = match;
        Listing = listing;
        Index = index;
        Seat = Native.cantrip_match_move_seat(match.Resource.Pointer, index);
        text = match.Texts.Read(Native.cantrip_match_move_text(match.Resource.Pointer, index));
    }

    /// <summary>Its place in the list. That is also its place among the `legal` of an up-to-date view.</summary>
    public int Index { get; }

    /// <summary>The seat that it belongs to.</summary>
    public int Seat { get; }

    /// <summary>The move as a command for <see cref="Match.Apply"/>, from the viewer who listed it.</summary>
    public string Text => text ?? throw new InvalidOperationException("The move was never listed.");

    internal Match? Match { get; }

    internal long Listing { get; }

    /// <summary>Its <see cref="Text"/>.</summary>
    public override string ToString() => Text;
}

/// <summary>The legal moves of one listing. It lasts until its match's next command or listing.</summary>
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
        ? match.GetMove(listing, index)
        : throw new ArgumentOutOfRangeException(nameof(index));

    /// <summary>Goes through the moves in order.</summary>
    public ListEnumerator<MoveList, Move> GetEnumerator() => new(this);

    IEnumerator<Move> IEnumerable<Move>.GetEnumerator() => GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

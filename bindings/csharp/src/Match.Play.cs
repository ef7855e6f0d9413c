// A match's commands: moves, ticks, bots and undo.
using System;
using Cantrip.Interop;
using static Cantrip.Interop.Native;

namespace Cantrip;

/// <summary>How a command came out. Any other result is a <see cref="CantripException"/>.</summary>
public enum Outcome
{
    /// <summary>It was applied.</summary>
    Applied = 0,
    /// <summary>
    /// A rule vetoed or cancelled the move, and <see cref="Match.Message"/> says why. It still counts.
    /// </summary>
    Cancelled = 1,
}

public sealed partial class Match
{
    /// <summary>
    /// Goes up whenever the list of moves may change, so that a kept move cannot come to mean another.
    /// </summary>
    private long listing;

    /// <summary>
    /// Lists a seat's legal moves, or for the host those of all seats, until the next command or listing.
    /// </summary>
    public MoveList ListMoves(int viewer)
    {
        using Lease match = HoldToChange();
        Check(cantrip_match_list_moves(match.Pointer, viewer, out int count));
        return new MoveList(this, listing, count);
    }

    /// <summary>Applies a listed move, and throws if it is out of date.</summary>
    public Outcome Choose(Move move)
    {
        using Lease match = Hold(move);
        listing++;
        return ToOutcome(cantrip_match_choose(match.Pointer, move.Index));
    }

    /// <summary>
    /// Applies the move with this index in the latest list, such as the one that an imagined copy has. This is the
    /// fast way to play.
    /// </summary>
    public Outcome Choose(int index)
    {
        using Lease match = HoldToChange();
        return ToOutcome(cantrip_match_choose(match.Pointer, index));
    }

    /// <summary>
    /// Gives a listed move that takes a point the one on its grid that is nearest to this, and updates its text.
    /// Returns false if a rule forbids the move there.
    /// </summary>
    public bool Aim(ref Move move, long x, long y)
    {
        using Lease match = Hold(move);
        if (!CheckOr(Status.Refused, cantrip_match_aim(match.Pointer, move.Index, x, y)))
        {
            return false;
        }
        move = new Move(this, listing, move.Index);
        return true;
    }

    /// <summary>
    /// Applies a command, whole or not at all. A seat says "play thrust@4", "answer yes" or "resign". The host puts the
    /// seat first, as in "p1 play thrust#2", or sends an event.
    /// </summary>
    public Outcome Apply(int viewer, string command)
    {
        byte[] text = Utf8.Terminated(command, nameof(command));
        using Lease match = HoldToChange();
        return ToOutcome(cantrip_match_apply(match.Pointer, viewer, text));
    }

    /// <summary>
    /// Applies ticks. It stops early at a choice or the end, and <see cref="Clock"/> tells how far it got.
    /// </summary>
    public void Advance(int ticks = 1)
    {
        using Lease match = HoldToChange();
        ToOutcome(cantrip_match_advance(match.Pointer, ticks));
    }

    /// <summary>
    /// Lists a seat's moves, and returns the one that the bot picks, or null if there is none or it waits.
    /// </summary>
    public Move? Suggest(int seat, Bot bot)
    {
        byte[] name = (bot ?? throw new ArgumentNullException(nameof(bot))).EncodedName;
        using Lease match = HoldToChange();
        Check(cantrip_match_suggest(match.Pointer, seat, name, ref bot.Random, out int index));
        return index < 0 ? null : new Move(this, listing, index);
    }

    /// <summary>
    /// Lists a seat's moves, and makes a search among them that has not yet run. It knows only what the seat does, and
    /// is for turn-based packs. With no seed, one is drawn from the system.
    /// </summary>
    public Search NewSearch(int seat, int playouts, ulong? seed = null)
    {
        using Lease match = HoldToChange();
        Check(cantrip_search_new(match.Pointer, seat, playouts, seed ?? Seeds.Draw(), out IntPtr search));
        return new Search(new Resource(Species.Search, search, Pack.Resource));
    }

    /// <summary>
    /// Keeps up to so many of the latest commands from now on, at most 1,000, so that they can be undone.
    /// </summary>
    public void KeepHistory(int commands)
    {
        using Lease match = Resource.Hold();
        Check(cantrip_match_keep_history(match.Pointer, commands));
    }

    /// <summary>Takes back a seat's last command if it has learnt nothing since, or for the host anybody's.</summary>
    public void Undo(int viewer)
    {
        using Lease match = HoldToChange();
        Check(cantrip_match_undo(match.Pointer, viewer));
    }

    /// <summary>The same, for the last move with all its answers. At a choice, this gives up the move.</summary>
    public void BackOut(int viewer)
    {
        using Lease match = HoldToChange();
        Check(cantrip_match_back_out(match.Pointer, viewer));
    }

    /// <summary>Whether <see cref="Undo"/> would succeed. If not, <see cref="Message"/> says why.</summary>
    public bool CanUndo(int viewer)
    {
        using Lease match = Resource.Hold();
        return cantrip_match_can_undo(match.Pointer, viewer) != 0;
    }

    /// <summary>Whether <see cref="BackOut"/> would succeed. If not, <see cref="Message"/> says why.</summary>
    public bool CanBackOut(int viewer)
    {
        using Lease match = Resource.Hold();
        return cantrip_match_can_back_out(match.Pointer, viewer) != 0;
    }

    /// <summary>Returns false for the one other status that is no error.</summary>
    internal bool CheckOr(Status allowed, Status status)
    {
        Check(status == allowed ? Status.Ok : status);
        return status == Status.Ok;
    }

    /// <summary>The caller holds the match's gate.</summary>
    internal void ForgetMoves() => listing++;

    internal Move GetMove(long wanted, int index)
    {
        using Lease match = HoldListing(wanted);
        return new Move(this, wanted, index);
    }

    private Lease Hold(Move move) => move.Match == this
        ? HoldListing(move.Listing)
        : throw new ArgumentException("The move is of another match. For a copy, give its Index.", nameof(move));

    private Lease HoldListing(long wanted)
    {
        Lease match = Resource.Hold();
        if (wanted != listing)
        {
            match.Dispose();
            throw new InvalidOperationException("The move is out of date: a command or a listing came after it.");
        }
        return match;
    }

    private Lease HoldToChange()
    {
        Lease match = Resource.Hold();
        listing++;
        return match;
    }

    private Outcome ToOutcome(Status status) => CheckOr(Status.Cancelled, status) ? Outcome.Applied : Outcome.Cancelled;
}

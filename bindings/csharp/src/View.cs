// What one viewer sees of a match, and the steps from one such picture to the next.
using System;
using System.Runtime.CompilerServices;
using Cantrip.Interop;
using static Cantrip.Interop.Native;

namespace Cantrip;

/// <summary>
/// All that one viewer sees, as of its last update or step. Reading it makes no garbage and runs no rule.
/// </summary>
public sealed class View : IDisposable
{
    private const int RootHandle = -1;
    private const int GameHandle = -2;
    private readonly Resource resource;

    // A value is alive while it has one of these stamps. The first is even and the second odd, so they never meet.
    private long pictureStamp;
    private long answerStamp = 1;

    internal View(Match match, int viewer, Resource resource)
    {
        Match = match;
        Viewer = viewer;
        this.resource = resource;
    }

    /// <summary>The match that it shows.</summary>
    public Match Match { get; }

    /// <summary>The seat, or one of <see cref="Cantrip.Viewer"/>.</summary>
    public int Viewer { get; }

    /// <summary>
    /// Has the `phase`, the `choices`, the `legal` and `blocked` moves, the `winners` and the `table`.
    /// </summary>
    public Value Root => Find(RootHandle);

    /// <summary>The game, with its fields and zones.</summary>
    public Value Game => Find(GameHandle);

    /// <summary>The player in a seat, with its fields and zones.</summary>
    public Value Player(int seat)
    {
        using Lease view = resource.Hold();
        return seat >= 1 && seat <= cantrip_match_players(Match.Resource.Pointer)
            ? new Value(this, pictureStamp, cantrip_view_get(view.Pointer, GameHandle - seat))
            : throw new ArgumentOutOfRangeException(nameof(seat), seat, "There is no such seat.");
    }

    /// <summary>The entity, back or mechanic with the handle, or none.</summary>
    public Value Find(int handle)
    {
        using Lease view = resource.Hold();
        return new Value(this, pictureStamp, cantrip_view_get(view.Pointer, handle));
    }

    /// <summary>Brings the view up to date at once, and drops any steps that are waiting.</summary>
    public void Update()
    {
        using Lease view = HoldToChange();
        Match.Check(cantrip_view_update(view.Pointer));
    }

    /// <summary>
    /// Updates the view, and from now on has each command leave steps, which wait until they are taken.
    /// </summary>
    public void Follow()
    {
        using Lease view = HoldToChange();
        Match.Check(cantrip_view_follow(view.Pointer, IntPtr.Zero, IntPtr.Zero));
    }

    /// <summary>Takes the view on by one step. Returns false if it has caught up with the match.</summary>
    public bool TryStep(out Step step)
    {
        using Lease view = HoldToChange();
        bool hasStepped = Match.CheckOr(Status.End, cantrip_view_next(view.Pointer, out IntPtr value));
        step = hasStepped ? new Step(new Value(this, pictureStamp, value)) : default;
        return hasStepped;
    }

    /// <summary>Accounts for a field as it is in the match now. The answer lasts until the view's next one.</summary>
    /// <exception cref="CantripException">It is Refused if the viewer sees no such thing or field.</exception>
    public Tooltip Explain(int handle, Name field)
    {
        using Lease view = resource.Hold();
        return Explain(view, handle, field);
    }

    /// <inheritdoc cref="Explain(int, Name)"/>
    public Tooltip Explain(int handle, string field)
    {
        using Lease view = resource.Hold();
        return Explain(view, handle, Match.Pack.Require(field));
    }

    /// <summary>
    /// Works an expression out on the match as it is now. The answer lasts until the view's next one.
    /// </summary>
    /// <param name="expression">From <see cref="Pack.Compile"/> on the match's pack.</param>
    /// <param name="subject">The handle of its subject, or 0 for none.</param>
    /// <exception cref="CantripException">It is Refused if it needs something that the viewer cannot see.</exception>
    public Value Evaluate(Expression expression, int subject = 0)
    {
        using Lease view = resource.Hold();
        Match.Check(Evaluate(view, expression, subject, out Value answer));
        return answer;
    }

    /// <summary>The same, but returns false in place of a refusal.</summary>
    public bool TryEvaluate(Expression expression, int subject, out Value answer)
    {
        using Lease view = resource.Hold();
        return Match.CheckOr(Status.Refused, Evaluate(view, expression, subject, out answer));
    }

    /// <summary>Frees the view. Until then, one that follows keeps every step that has not been taken.</summary>
    public void Dispose() => resource.Dispose();

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Lease Hold(long stamp)
    {
        Lease view = resource.Hold();
        if (stamp != pictureStamp && stamp != answerStamp)
        {
            view.Dispose();
            throw OutOfDate();
        }
        return view;
    }

    private static InvalidOperationException OutOfDate() =>
        new("The value is out of date: its view has since been updated or stepped, or has given another answer.");

    private Lease HoldToChange()
    {
        Lease view = resource.Hold();
        pictureStamp += 2;
        answerStamp += 2;
        return view;
    }

    private Tooltip Explain(Lease view, int handle, Name field)
    {
        answerStamp += 2;
        Match.Check(cantrip_view_explain(view.Pointer, handle, field.Number, out IntPtr answer));
        return new Tooltip(new Value(this, answerStamp, answer));
    }

    private Status Evaluate(Lease view, Expression expression, int subject, out Value answer)
    {
        using Lease compiled = (expression ?? throw new ArgumentNullException(nameof(expression))).Resource.Hold();
        answerStamp += 2;
        Status status = cantrip_view_evaluate(view.Pointer, compiled.Pointer, subject, out IntPtr value);
        answer = status == Status.Ok ? new Value(this, answerStamp, value) : default;
        return status;
    }
}

// Names the members of a view's step.
namespace Cantrip;

/// <summary>The sorts of step.</summary>
public enum StepKind
{
    /// <summary>No step has been taken.</summary>
    None = 0,
    /// <summary>The viewer hears an event. The view now shows the table as it was at that moment.</summary>
    Event = 1,
    /// <summary>Something has come into a zone from outside the view.</summary>
    Added = 2,
    /// <summary>Something has left the view.</summary>
    Removed = 3,
    /// <summary>It has gone to another zone, or to another place in its zone.</summary>
    Moved = 4,
    /// <summary>It has a new handle.</summary>
    Renamed = 5,
    /// <summary>It shows another face, or other fields.</summary>
    Turned = 6,
    /// <summary>One of its fields has another value or base.</summary>
    Changed = 7,
    /// <summary>A command has been taken back. The steps that follow put the table back.</summary>
    Undone = 8,
    /// <summary>Too much has moved to tell step by step. Draw the view afresh.</summary>
    Reset = 9,
}

/// <summary>
/// One small change that a view has just taken, to be animated. It lasts as long as the view's values.
/// </summary>
public readonly struct Step
{
    internal Step(Value record) => Record = record;

    /// <summary>All its members, such as an event's `seq`, `cause`, `rule` and `source`.</summary>
    public Value Record { get; }

    /// <summary>Its sort, which says which of the other members it has.</summary>
    public StepKind Kind => (StepKind)Record.Integer;

    /// <summary>What was added, removed, moved, renamed, turned or changed.</summary>
    public int Handle => Record["handle"].Handle;

    /// <summary>The zone that it left.</summary>
    public Value From => Record["from"];

    /// <summary>Its place there, from the top.</summary>
    public int FromIndex => (int)Record["from_index"].Integer;

    /// <summary>The zone that it entered.</summary>
    public Value To => Record["to"];

    /// <summary>Its place there, from the top.</summary>
    public int Index => (int)Record["index"].Integer;

    /// <summary>The name of the field that changed.</summary>
    public Value Field => Record["field"];

    /// <summary>The field's old value, or the old handle or face.</summary>
    public Value Old => Record["old"];

    /// <summary>The field's new value.</summary>
    public Value New => Record["new"];

    /// <summary>The name of the event.</summary>
    public Value EventType => Record["type"];

    /// <summary>The event's fields.</summary>
    public Value EventFields => Record["fields"];

    /// <inheritdoc cref="Value.ToString"/>
    public override string ToString() => $"{Record.Text} {Record}";
}

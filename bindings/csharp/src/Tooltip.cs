// Names the members of a field's account. doc/tooltips.md says what a seat is told.
using System;
using System.Collections;
using System.Collections.Generic;

namespace Cantrip;

/// <summary>Why a field has its value: its base, and the list of modifiers that the viewer may see.</summary>
public readonly struct Tooltip : IReadOnlyList<Modifier>
{
    private readonly Value record;

    internal Tooltip(Value record) => this.record = record;

    /// <summary>The field without its modifiers.</summary>
    public Value Base => record["base"];

    /// <summary>The value that the view shows.</summary>
    public Value Value => record["value"];

    /// <summary>Whether the modifiers that are listed account for that value.</summary>
    public bool IsComplete => record["complete"].Boolean;

    /// <summary>The number of modifiers.</summary>
    public int Count => record["modifiers"].Count;

    /// <summary>A modifier, in the order that they apply.</summary>
    public Modifier this[int index] => index >= 0 && index < Count
        ? new Modifier(record["modifiers"][index])
        : throw new ArgumentOutOfRangeException(nameof(index));

    /// <summary>Goes through the modifiers in order.</summary>
    public ListEnumerator<Tooltip, Modifier> GetEnumerator() => new(this);

    IEnumerator<Modifier> IEnumerable<Modifier>.GetEnumerator() => GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    /// <inheritdoc cref="Value.ToString"/>
    public override string ToString() => record.ToString();
}

/// <summary>One line of a <see cref="Tooltip"/>.</summary>
public readonly struct Modifier
{
    private readonly Value record;

    internal Modifier(Value record) => this.record = record;

    /// <summary>The modifier's id.</summary>
    public string Rule => record["rule"].Text;

    /// <summary>The handle of the entity that has it.</summary>
    public int Source => record["source"].Handle;

    /// <summary>The name of the mechanic that brings it, or "".</summary>
    public string Mechanic => record["mechanic"].Text;

    /// <summary>One of "=", "+=", "-=", "*=", "%", "at least" and "at most".</summary>
    public string Operation => record["operation"].Text;

    /// <summary>False if the viewer cannot tell whether it applies, or by how much.</summary>
    public bool IsKnown => record["known"].Boolean;

    /// <summary>Its amount, or none if it is not known.</summary>
    public Value Amount => record["amount"];

    /// <summary>What the field would be if no line followed, or none if that is not known.</summary>
    public Value Value => record["value"];

    /// <inheritdoc cref="Value.ToString"/>
    public override string ToString() => record.ToString();
}

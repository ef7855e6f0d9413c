// Reads a typed value in place. doc/views.md has their shapes.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Runtime.CompilerServices;
using Cantrip.Interop;
using static Cantrip.Interop.Native;

namespace Cantrip;

/// <summary>The type of a <see cref="Value"/>.</summary>
public enum ValueKind
{
    /// <summary>The language's `none`, or something that is absent or hidden.</summary>
    None = 0,
    /// <summary>A whole number.</summary>
    Integer = 1,
    /// <summary>True or false.</summary>
    Boolean = 2,
    /// <summary>A definition, a rule or the like. A member of an enum has its ordinal as its integer.</summary>
    Name = 3,
    /// <summary>A text.</summary>
    String = 4,
    /// <summary>A list or a set.</summary>
    List = 5,
    /// <summary>A record, or a point, which has an x and a y.</summary>
    Record = 6,
    /// <summary>An entity in sight, with a handle, fields and zones. Its text is its definition.</summary>
    Entity = 7,
    /// <summary>A hidden entity, which has only the fields on its back.</summary>
    Back = 8,
    /// <summary>A mechanic, with a handle and fields.</summary>
    Mechanic = 9,
    /// <summary>Its items are entities and backs, or mechanics.</summary>
    Zone = 10,
    /// <summary>Refers to an entity by its handle, which is 0 if that is hidden.</summary>
    Handle = 11,
    /// <summary>Refers to a zone, by its holder's handle and its name.</summary>
    Place = 12,
}

/// <summary>
/// A part of a view, a step or an answer. It lasts until its view is next updated or stepped, and after that it throws,
/// so keep handles and not values. A part that it lacks reads as none, 0 or "", so reads can be chained.
/// </summary>
public readonly struct Value : IReadOnlyList<Value>
{
    private readonly View? view;
    private readonly long stamp;
    private readonly IntPtr pointer;

    internal Value(View? view, long stamp, IntPtr pointer)
    {
        this.view = view;
        this.stamp = stamp;
        this.pointer = pointer;
    }

    /// <summary>Its type.</summary>
    public ValueKind Kind
    {
        get
        {
            using Lease held = Hold();
            return cantrip_value_type(pointer);
        }
    }

    /// <summary>Whether it is none, absent or hidden.</summary>
    public bool IsNone => Kind == ValueKind.None;

    /// <summary>Its number, or for a member of an enum its ordinal.</summary>
    public long Integer
    {
        get
        {
            using Lease held = Hold();
            return cantrip_value_integer(pointer);
        }
    }

    /// <summary>Its integer, as a truth value.</summary>
    public bool Boolean => Integer != 0;

    /// <summary>Its integer, as the handle of the entity, back or mechanic that it is or refers to.</summary>
    public int Handle => checked((int)Integer);

    /// <summary>Its text or name. For an entity, that is its definition.</summary>
    public string Text
    {
        get
        {
            using Lease held = Hold();
            return view?.Match.Texts.Read(cantrip_value_text(pointer)) ?? "";
        }
    }

    /// <summary>The name that it has as a member, or "".</summary>
    public string Key
    {
        get
        {
            using Lease held = Hold();
            return view?.Match.Texts.Read(cantrip_value_key(pointer)) ?? "";
        }
    }

    /// <summary>A field without its modifiers.</summary>
    public Value Base
    {
        get
        {
            using Lease held = Hold();
            return Part(cantrip_value_base(pointer));
        }
    }

    /// <summary>Whether modifiers make a difference to this field.</summary>
    public bool IsModified => Base.pointer != pointer;

    /// <summary>The number of its items or members.</summary>
    public int Count
    {
        get
        {
            using Lease held = Hold();
            return cantrip_value_count(pointer);
        }
    }

    /// <summary>Its item or member at an index, from 0, or none.</summary>
    public Value this[int index]
    {
        get
        {
            using Lease held = Hold();
            return Part(cantrip_value_at(pointer, index));
        }
    }

    /// <summary>Its field, zone or other member with the name, or none.</summary>
    public Value this[Name name]
    {
        get
        {
            using Lease held = Hold();
            return Part(cantrip_value_member(pointer, name.Number));
        }
    }

    /// <summary>The same, but looks the name up each time.</summary>
    /// <exception cref="KeyNotFoundException">No value of the pack can have that name.</exception>
    public Value this[string name]
    {
        get
        {
            using Lease held = Hold();
            return view == null ? default : Part(cantrip_value_member(pointer, view.Match.Pack.Require(name).Number));
        }
    }

    /// <summary>Whether its text is that name.</summary>
    public bool Is(Name name)
    {
        using Lease held = Hold();
        return cantrip_value_name(pointer) == name.Number;
    }

    /// <summary>Goes through its items or members in order.</summary>
    public ListEnumerator<Value, Value> GetEnumerator() => new(this);

    IEnumerator<Value> IEnumerable<Value>.GetEnumerator() => GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    /// <summary>A short form for logs. Its wording may change.</summary>
    public override string ToString() => Kind switch
    {
        ValueKind.None => "none",
        ValueKind.Integer => Integer.ToString(CultureInfo.InvariantCulture),
        ValueKind.Boolean => Boolean ? "true" : "false",
        ValueKind.Name or ValueKind.String => Text,
        ValueKind.List or ValueKind.Zone => $"[{string.Join(", ", this)}]",
        ValueKind.Record => $"{{{string.Join(", ", DescribeMembers())}}}",
        _ => $"{Text}@{Integer.ToString(CultureInfo.InvariantCulture)}",
    };

    private IEnumerable<string> DescribeMembers()
    {
        foreach (Value member in this)
        {
            yield return $"{member.Key}: {member}";
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Lease Hold() => view == null ? default : view.Hold(stamp);

    private Value Part(IntPtr part) => new(view, stamp, part);
}

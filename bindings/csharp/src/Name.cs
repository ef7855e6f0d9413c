// A name that has been looked up once.
using System;

namespace Cantrip;

/// <summary>
/// What <see cref="Pack.GetName"/> gives for a field, a zone, a card or an event. It is quicker to read with than a
/// string, and is the same under every pack.
/// </summary>
public readonly struct Name : IEquatable<Name>
{
    internal Name(long number) => Number = number;

    internal long Number { get; }

    /// <summary>Whether they are the same name.</summary>
    public static bool operator ==(Name left, Name right) => left.Equals(right);

    /// <summary>Whether they are different names.</summary>
    public static bool operator !=(Name left, Name right) => !left.Equals(right);

    /// <inheritdoc/>
    public bool Equals(Name other) => Number == other.Number;

    /// <inheritdoc/>
    public override bool Equals(object? obj) => obj is Name other && Equals(other);

    /// <inheritdoc/>
    public override int GetHashCode() => Number.GetHashCode();
}

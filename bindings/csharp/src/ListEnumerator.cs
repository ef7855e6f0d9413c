// Lets foreach go through the binding's lists without garbage.
using System.Collections;
using System.Collections.Generic;

namespace Cantrip;

/// <summary>The enumerator of a list that is a struct.</summary>
public struct ListEnumerator<TList, TItem> : IEnumerator<TItem>
    where TList : struct, IReadOnlyList<TItem>
{
    private readonly TList list;
    private readonly int count;
    private int index;

    internal ListEnumerator(TList list)
    {
        this.list = list;
        count = list.Count;
        index = -1;
    }

    /// <inheritdoc/>
    public readonly TItem Current => list[index];

    readonly object? IEnumerator.Current => Current;

    /// <inheritdoc/>
    public bool MoveNext() => index < count && ++index < count;

    /// <inheritdoc/>
    public void Reset() => index = -1;

    /// <inheritdoc/>
    public readonly void Dispose()
    {
    }
}

// A file of rules that is already in memory.
using System;
using Cantrip.Interop;

namespace Cantrip;

/// <summary>A file of rules from a game's assets, an archive or an editor.</summary>
public sealed class RuleFile
{
    /// <summary>Takes the file's name, such as "game/cards.rules", and its text.</summary>
    public RuleFile(string name, string text)
    {
        Name = name ?? throw new ArgumentNullException(nameof(name));
        Bytes = Utf8.Counted(text, nameof(text));
    }

    /// <summary>The name that messages and journals give it.</summary>
    public string Name { get; }

    internal byte[] Bytes { get; }
}

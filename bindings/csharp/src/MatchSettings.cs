// What a match is given before it starts.
using System.Collections.Generic;

namespace Cantrip;

/// <summary>Which journal a match keeps.</summary>
public enum Recording
{
    /// <summary>One that holds the rules, and so replays by itself.</summary>
    Full,
    /// <summary>One that names the pack's files by their hashes, and replays only given those files.</summary>
    Hashed,
    /// <summary>None. Play is quicker, but <see cref="Match.Save"/> is refused.</summary>
    None,
}

/// <summary>The settings of a new match. One object can serve many matches.</summary>
public sealed class MatchSettings
{
    /// <summary>The number of players. Null is the fewest that the pack allows.</summary>
    public int? Players { get; set; }

    /// <summary>Null draws a seed from the system for each match. Give one only to repeat a game.</summary>
    public ulong? Seed { get; set; }

    /// <summary>The values of the pack's options, by name, as they would be written in a command.</summary>
    public IDictionary<string, string> Options { get; } = new Dictionary<string, string>();

    /// <summary>A position's text. It takes the place of the set-up, and what it states overrides the rest.</summary>
    public string? Position { get; set; }

    /// <summary>Which journal to keep. The default is a full one.</summary>
    public Recording Recording { get; set; }

    /// <summary>How many commands can be taken back, up to 1,000. The default is none.</summary>
    public int History { get; set; }
}

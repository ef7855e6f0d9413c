// A built-in player, with its own random generator.
using Cantrip.Interop;

namespace Cantrip;

/// <summary>A player for <see cref="Match.Suggest"/>. Give each thread its own.</summary>
public sealed class Bot
{
    internal ulong Random;

    /// <summary>Names a bot. A match refuses a name that its pack does not have.</summary>
    /// <param name="name">A policy of the pack, "random", "eager", "mcts" or "mcts:PLAYOUTS".</param>
    /// <param name="seed">Null draws one from the system.</param>
    public Bot(string name, ulong? seed = null)
    {
        EncodedName = Utf8.Terminated(name, nameof(name));
        Name = name;
        Random = seed ?? Seeds.Draw();
    }

    /// <summary>The name that it was given.</summary>
    public string Name { get; }

    internal byte[] EncodedName { get; }
}

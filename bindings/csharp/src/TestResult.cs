// The result of one of a pack's scenario tests.
namespace Cantrip;

/// <summary>How one of a pack's scenario tests came out.</summary>
public sealed class TestResult
{
    internal TestResult(string name, bool passed, string message)
    {
        Name = name;
        Passed = passed;
        Message = message;
    }

    /// <summary>The test's name.</summary>
    public string Name { get; }

    /// <summary>Whether all that it expects holds.</summary>
    public bool Passed { get; }

    /// <summary>The place and the cause of a failure.</summary>
    public string Message { get; }

    /// <inheritdoc/>
    public override string ToString() => Passed ? $"{Name}: passed" : $"{Name}: {Message}";
}

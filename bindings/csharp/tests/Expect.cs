// The tests' assertions.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Cantrip.Tests;

internal static class Expect
{
    internal static void True(bool holds, string what = "this does not hold", [CallerLineNumber] int line = 0)
    {
        if (!holds)
        {
            throw new InvalidOperationException($"line {line}: {what}");
        }
    }

    internal static void Equal<T>(T expected, T actual, [CallerLineNumber] int line = 0) =>
        True(EqualityComparer<T>.Default.Equals(expected, actual), $"expected {expected}, but got {actual}", line);

    internal static void Has(string part, string text, [CallerLineNumber] int line = 0) =>
        True(text.Contains(part), $"expected '{part}' in '{text}'", line);

    internal static T Throws<T>(Action action, [CallerLineNumber] int line = 0)
        where T : Exception
    {
        try
        {
            action();
        }
        catch (T exception)
        {
            return exception;
        }
        throw new InvalidOperationException($"line {line}: expected a {typeof(T).Name}");
    }

    /// <summary>Returns the message.</summary>
    internal static string Fails(Status status, Action action, [CallerLineNumber] int line = 0)
    {
        CantripException exception = Throws<CantripException>(action, line);
        Equal(status, exception.Status, line);
        return exception.Message;
    }
}

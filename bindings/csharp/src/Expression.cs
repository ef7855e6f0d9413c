// An expression of the rule language, compiled once.
using System;
using Cantrip.Interop;
using static Cantrip.Interop.Native;

namespace Cantrip;

/// <summary>
/// A pure expression, which <see cref="View.Evaluate(Expression, int)"/> works out for any match of one pack.
/// </summary>
public sealed class Expression : IDisposable
{
    internal Expression(Pack pack, string expression, string? subject)
    {
        byte[] text = Utf8.Terminated(expression, nameof(expression));
        byte[]? kind = subject == null ? null : Utf8.Terminated(subject, nameof(subject));
        using Lease held = pack.Resource.Hold();
        Resource = new Resource(Species.Expression, cantrip_expression_new(held.Pointer), pack.Resource);
        Status status = cantrip_expression_compile(Resource.Pointer, text, kind);
        if (status != Status.Ok)
        {
            using Resource failed = Resource;
            throw CantripException.From(status, Utf8.Read(cantrip_expression_message(failed.Pointer)));
        }
    }

    internal Resource Resource { get; }

    /// <summary>Frees the expression.</summary>
    public void Dispose() => Resource.Dispose();
}

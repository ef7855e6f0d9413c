// Declares an attribute that .NET Standard lacks. Newer runtimes know it by its name, and the others pass over it.
namespace System.Runtime.InteropServices;

/// <summary>The function is brief and never blocks, so the collector need not be told of the call.</summary>
[AttributeUsage(AttributeTargets.Method, Inherited = false)]
internal sealed class SuppressGCTransitionAttribute : Attribute;

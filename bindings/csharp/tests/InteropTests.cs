// The declarations agree with the C headers, and the assembly has nothing that ahead-of-time compilers dislike.
using System;
using System.IO;
using System.Linq;
using System.Reflection;
#if NET
using System.Reflection.Metadata;
#endif
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using static Cantrip.Tests.Expect;

namespace Cantrip.Tests;

internal static class InteropTests
{
    private static readonly Assembly Library = typeof(Pack).Assembly;

    private static string Headers => File.ReadAllText(Path.Combine(Runner.Tree, "include/cantrip.h"))
        + File.ReadAllText(Path.Combine(Runner.Tree, "bindings/library/bundle.h"));

    public static void FunctionsHaveTheHeadersTypes()
    {
        string headers = Headers;
        MethodInfo[] functions = Library.GetType("Cantrip.Interop.Native")!
            .GetMethods(BindingFlags.Static | BindingFlags.NonPublic);
        True(functions.Length > 90);
        foreach (MethodInfo function in functions)
        {
            GroupCollection declared =
                Regex.Match(headers, $@"CANTRIP_API ([^;(]*)\b{function.Name}\(([^)]*)\)").Groups;
            string[] types = [declared[1].Value, .. declared[2].Value.Split(',').Where(type => type != "void")];
            Type[] ours = [function.ReturnType, .. function.GetParameters().Select(each => each.ParameterType)];
            Equal($"{function.Name} {string.Join(" ", types.Select(Shape))}",
                $"{function.Name} {string.Join(" ", ours.Select(Shape))}");
            Marshal.Prelink(function);
        }
    }

    public static void EnumsHaveTheHeadersValues()
    {
        Equal(Declared(@"X\(CANTRIP_(\w+), (\d+)", Headers), Members(typeof(Status)));
        Equal(DeclaredIn("phase", ""), Members(typeof(Phase)));
        Equal(DeclaredIn("ending", ""), Members(typeof(Ending)));
        Equal(DeclaredIn("type", "TYPE_"), Members(typeof(ValueKind)));

        // Only a follower is told that a view has stalled.
        Equal($"NONE=0 {DeclaredIn("step", "STEP_")}", $"{Members(typeof(StepKind))} STALLED=10");
    }

    public static void TheAssemblyNeedsOnlyNetStandard() =>
        Equal("netstandard 2.0.0.0",
            string.Join(", ", Library.GetReferencedAssemblies().Select(name => $"{name.Name} {name.Version}")));

#if NET
    public static void TheAssemblyUsesNoReflection()
    {
        using var file = new System.Reflection.PortableExecutable.PEReader(File.OpenRead(Library.Location));
        MetadataReader metadata = file.GetMetadataReader();
        string[] types = [.. metadata.MemberReferences.Select(member => metadata.GetMemberReference(member).Parent)
            .Where(parent => parent.Kind == HandleKind.TypeReference)
            .Select(parent => metadata.GetTypeReference((TypeReferenceHandle)parent))
            .Select(type => $"{metadata.GetString(type.Namespace)}.{metadata.GetString(type.Name)}")];
        True(types.Contains("System.IDisposable"));
        Equal("", string.Join(" ", types.Where(type => !type.EndsWith("Attribute", StringComparison.Ordinal)
            && Regex.IsMatch(type, @"Reflection|Expressions|CSharp|Serialization|\.(Activator|Type)$"))));
    }
#endif

    private static string Shape(string type) => Regex.IsMatch(type, @"\*|follower|allocator") ? "pointer"
        : Regex.Match(type, @"\b(void|double|u?int64_t|size_t)\b") is { Success: true } found ? found.Value
        : Regex.IsMatch(type, @"\b(int|cantrip_\w+)\b") ? "int" : "missing";

    private static string Shape(Type type) => type.Name switch
    {
        "Void" => "void",
        "Double" => "double",
        "Int64" => "int64_t",
        "UInt64" => "uint64_t",
        "UIntPtr" => "size_t",
        "IntPtr" or "Byte[]" => "pointer",
        _ => type.IsByRef ? "pointer" : type.IsEnum || type == typeof(int) ? "int" : type.Name,
    };

    private static string DeclaredIn(string name, string prefix) =>
        Declared($@"CANTRIP_{prefix}(\w+) = (\d+)", Regex.Match(Headers, $@"enum cantrip_{name} {{[^}}]*").Value);

    private static string Declared(string pattern, string text) => string.Join(" ", Regex.Matches(text, pattern)
        .Cast<System.Text.RegularExpressions.Match>().Select(found => found.Result("$1=$2").Replace("_", "")));

    private static string Members(Type type) => string.Join(" ", Enum.GetValues(type).Cast<Enum>()
        .Select(member => $"{member.ToString().ToUpperInvariant()}={member:D}"));
}

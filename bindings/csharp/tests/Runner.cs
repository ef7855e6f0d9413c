// Runs every public method of the classes whose names end in Tests.
// usage: Tests SOURCE_TREE PROGRAM [WORD]   The program is cantrip. With a word, only the tests whose names have it.
using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;

namespace Cantrip.Tests;

internal static class Runner
{
    private static string program = "";

    internal static string Tree { get; private set; } = "";

    /// <summary>Writes a file below the test's own folder, which is the current one.</summary>
    internal static string Write(string path, string text)
    {
        Directory.CreateDirectory(Path.GetDirectoryName(Path.GetFullPath(path))!);
        File.WriteAllText(path, text);
        return path;
    }

    internal static string RunCantrip(string arguments) => Run(program, arguments);

    internal static string Run(string command, string arguments)
    {
        using Process process = Process.Start(new ProcessStartInfo(command, arguments)
        {
            UseShellExecute = false,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        })!;
        Task<string> errors = process.StandardError.ReadToEndAsync();
        string output = process.StandardOutput.ReadToEnd();
        process.WaitForExit();
        return process.ExitCode == 0 ? output : throw new IOException($"{command} {arguments} failed: {errors.Result}");
    }

    private static int Main(string[] arguments)
    {
        Tree = Path.GetFullPath(arguments[0]);
        program = Path.GetFullPath(arguments[1]);
        MethodInfo[] tests = [.. typeof(Runner).Assembly.GetTypes()
            .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            .Where(test => arguments.Length < 3 || test.Name.Contains(arguments[2]))];
        int failures = tests.Count(test => !Passes(test));
        Console.WriteLine($"{tests.Length - failures} passed, {failures} failed");
        return failures == 0 && tests.Length > 0 ? 0 : 1;
    }

    private static bool Passes(MethodInfo test)
    {
        string folder = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), Path.GetRandomFileName())).FullName;
        Directory.SetCurrentDirectory(folder);
        try
        {
            test.Invoke(null, null);
            return true;
        }
        catch (TargetInvocationException failure)
        {
            Console.WriteLine($"FAIL {test.Name}: {failure.InnerException}");
            return false;
        }
        finally
        {
            Directory.SetCurrentDirectory(Tree);
            Directory.Delete(folder, recursive: true);
        }
    }
}

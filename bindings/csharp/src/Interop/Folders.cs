// Finds the files of rules below a folder, in the order that the cantrip program reads them.
using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;

namespace Cantrip.Interop;

internal static class Folders
{
    internal const string Suffix = ".rules";
    private const int LongestPath = 4096;

    /// <summary>Each is a path from the folder on, with a slash before each part.</summary>
    internal static List<string> FindRules(string folder, List<Diagnostic> warnings)
    {
        var files = new List<string>();
        Search(folder, "", [], files);
        List<string> found = files.FindAll(file => IsRules(folder + file, warnings));
        found.Sort(CompareAsUtf8);
        return found.Count > 0
            ? found
            : throw new FileNotFoundException($"the folder '{folder}' holds no {Suffix} files", folder);
    }

    internal static string NameOf(string folder) => Path.GetFileName(RealPath(folder));

    private static void Search(string top, string below, HashSet<string> searching, List<string> found)
    {
        // A link may lead back to a folder that is being searched.
        string real = RealPath(top + below);
        if (!searching.Add(real))
        {
            return;
        }
        foreach (string path in Directory.GetFileSystemEntries(top + below))
        {
            string name = Path.GetFileName(path);
            if (name[0] is '.' or '#' or '~' || name[name.Length - 1] == '~')
            {
                continue;
            }
            if (!Directory.Exists(path))
            {
                found.Add($"{below}/{name}");
            }
            else if (below.Length > 0 || name != "mods")
            {
                Search(top, $"{below}/{name}", searching, found);
            }
        }
        searching.Remove(real);
    }

    /// <summary>A file that was meant to be read must not be passed over in silence.</summary>
    private static bool IsRules(string path, List<Diagnostic> warnings)
    {
        bool isRules = path.EndsWith(Suffix, StringComparison.Ordinal);
        if (!isRules && path.EndsWith(Suffix, StringComparison.OrdinalIgnoreCase))
        {
            throw new IOException($"'{path}' must end in '{Suffix}' to be read. Letter case matters.");
        }
        if (path.EndsWith(Suffix + ".txt", StringComparison.Ordinal))
        {
            warnings.Add(new Diagnostic(path, 1, 1, "it is not read; if it should be, take '.txt' off its name"));
        }
        return isRules;
    }

    private static int CompareAsUtf8(string a, string b)
    {
        byte[] first = Encoding.UTF8.GetBytes(a);
        byte[] second = Encoding.UTF8.GetBytes(b);
        for (int i = 0; i < first.Length && i < second.Length; i++)
        {
            if (first[i] != second[i])
            {
                return first[i] - second[i];
            }
        }
        return first.Length - second.Length;
    }

    /// <summary>.NET Standard cannot follow a symbolic link by itself.</summary>
    private static string RealPath(string path)
    {
        byte[] real = new byte[LongestPath];
        return Path.DirectorySeparatorChar == '/' && realpath(Utf8.Terminated(path, nameof(path)), real) != IntPtr.Zero
            ? Encoding.UTF8.GetString(real, 0, Array.IndexOf(real, (byte)0))
            : Path.GetFullPath(path).TrimEnd(Path.DirectorySeparatorChar);
    }

    [DllImport("libc", CallingConvention = CallingConvention.Cdecl)]
    private static extern IntPtr realpath(byte[] path, [Out] byte[] real);
}

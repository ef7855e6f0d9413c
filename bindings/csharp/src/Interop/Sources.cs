// Adds a pack's files and its mods', under the names that the cantrip program gives them.
using System;
using System.Collections.Generic;
using System.IO;
using static Cantrip.Interop.Native;

namespace Cantrip.Interop;

/// <summary>The pack has not loaded, and no other thread has it.</summary>
internal sealed class Sources(IntPtr pack)
{
    private bool isMod;

    /// <summary>The name of the shipped pack that was added, if one was.</summary>
    internal string? Shipped { get; private set; }

    internal List<Diagnostic> Warnings { get; } = [];

    internal static IReadOnlyList<string> ListShipped()
    {
        var names = new List<string>();
        for (int i = 0; cantrip_bundle_path(i) != IntPtr.Zero; i++)
        {
            string name = Utf8.Read(cantrip_bundle_path(i)).Split('/')[0];
            if (!names.Contains(name))
            {
                names.Add(name);
            }
        }
        return names.AsReadOnly();
    }

    internal void AddPack(string name)
    {
        if (IsName(name) && AddShipped(name))
        {
            Shipped = name;
        }
        else if (Exists(name))
        {
            AddPath(name, "");
        }
        else
        {
            throw new FileNotFoundException(
                $"there is no pack, folder or file '{name}'; the shipped packs: {string.Join(", ", ListShipped())}",
                name);
        }
        isMod = true;
    }

    internal void AddMod(string packName, string mod)
    {
        string folder = $"{packName}/mods/{mod}";
        if (IsName(mod) && (AddOwnMod(packName, folder) || AddOwnMod(packName, folder + Folders.Suffix)))
        {
            return;
        }
        AddPath(Exists(mod) ? mod : throw new FileNotFoundException($"there is no mod or file '{mod}'", mod), "");
    }

    /// <summary>A file that the pack will not take is reported with the load's other errors.</summary>
    internal void AddFile(string path, string name, byte[] text)
    {
        Status status = cantrip_bundle_add_file(
            pack, Utf8.Terminated(path, nameof(path)), Utf8.Terminated(name, nameof(name)), text, (nuint)text.Length,
            isMod ? 1 : 0);
        if (status is not (Status.Ok or Status.Invalid))
        {
            throw CantripException.From(status);
        }
    }

    private static bool IsName(string name) =>
        (name ?? throw new ArgumentNullException(nameof(name))).Length > 0
        && name[0] != '.' && name.IndexOfAny(['/', Path.DirectorySeparatorChar]) < 0;

    private static bool Exists(string path) => Directory.Exists(path) || File.Exists(path);

    private bool AddOwnMod(string packName, string path)
    {
        if (Shipped != null)
        {
            return AddShipped(path);
        }
        bool exists = Exists(path);
        if (exists)
        {
            AddPath(path, $"{Folders.NameOf(packName)}/mods/");
        }
        return exists;
    }

    private bool AddShipped(string path)
    {
        Status status = cantrip_bundle_add(pack, Utf8.Terminated(path, nameof(path)));
        return status is Status.Ok or Status.End ? status == Status.Ok : throw CantripException.From(status);
    }

    private void AddPath(string path, string prefix)
    {
        if (!Directory.Exists(path))
        {
            AddFile(path, prefix + Path.GetFileName(path), File.ReadAllBytes(path));
            return;
        }
        string stem = prefix + Folders.NameOf(path);
        foreach (string below in Folders.FindRules(path, Warnings))
        {
            string file = path.TrimEnd('/', Path.DirectorySeparatorChar) + below;
            AddFile(file, stem + below, File.ReadAllBytes(file));
        }
    }
}

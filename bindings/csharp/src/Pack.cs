// Loads rules, and makes matches of them.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using Cantrip.Interop;
using static Cantrip.Interop.Native;

namespace Cantrip;

/// <summary>Compiled rules. One pack can serve any number of matches, on any threads.</summary>
public sealed class Pack : IDisposable
{
    private readonly ConcurrentDictionary<string, Name> names = new();
    private bool areTestsLoaded;

    internal Pack(Resource played, Resource whole)
    {
        Resource = played;
        Whole = whole;
        areTestsLoaded = played == whole;
    }

    /// <summary>The release of the native library, such as "0.2.0".</summary>
    public static string EngineVersion => Utf8.Read(cantrip_version());

    /// <summary>The names of the packs that are built in.</summary>
    public static IReadOnlyList<string> Shipped => Sources.ListShipped();

    /// <summary>What the load found doubtful.</summary>
    public IReadOnlyList<Diagnostic> Warnings
    {
        get
        {
            using Lease pack = Resource.Hold();
            return [.. FileWarnings, .. new Report(pack.Pointer).Warnings];
        }
    }

    /// <summary>
    /// Whether it runs on built-in native code, as a shipped pack with no mods does, and not on the VM.
    /// </summary>
    public bool IsNative { get; private set; }

    /// <summary>The pack that is played. It lacks the files that hold only tests.</summary>
    internal Resource Resource { get; }

    /// <summary>All the files. If that is another pack, it is not loaded until its tests are run.</summary>
    internal Resource Whole { get; }

    private List<Diagnostic> FileWarnings { get; set; } = [];

    /// <summary>Loads a shipped pack by its name, or else a folder or a file, as the cantrip program does.</summary>
    /// <param name="pack">A name such as "duel", or a path.</param>
    /// <param name="mods">Each is the name of a folder or a file in the pack's own mods folder, or a path.</param>
    /// <exception cref="LoadException">The rules have errors.</exception>
    /// <exception cref="System.IO.IOException">There is no such pack or mod, or a file cannot be read.</exception>
    public static Pack Load(string pack, params string[] mods) => Load(pack, mods, []);

    /// <summary>The same, and then lays files that are in memory over it.</summary>
    public static Pack Load(string pack, IEnumerable<string> mods, IEnumerable<RuleFile> files) =>
        Build(pack ?? throw new ArgumentNullException(nameof(pack)), mods, files);

    /// <summary>Loads files that are in memory, such as a game's assets, in the order given.</summary>
    /// <exception cref="LoadException">The rules have errors.</exception>
    public static Pack Load(params RuleFile[] files) => files is { Length: > 0 }
        ? Build(null, [], files)
        : throw new ArgumentException("A pack needs at least one file.", nameof(files));

    /// <summary>Starts a match. With no settings it has the fewest players, a random seed and a journal.</summary>
    public Match Start(MatchSettings? settings = null) => NewMatch(settings).Complete(match => match.Start());

    /// <summary>Makes a match that has not started, so that a view can follow its set-up.</summary>
    public Match NewMatch(MatchSettings? settings = null) =>
        NewBareMatch(Resource).Complete(match => match.Configure(settings ?? new MatchSettings()));

    /// <summary>Resumes what <see cref="Match.Save"/> gave. It is safe on bytes from anyone.</summary>
    /// <param name="snapshot">The saved bytes.</param>
    /// <param name="history">How many commands can be taken back, counting those from before the save.</param>
    public Match Restore(byte[] snapshot, int history = 0) =>
        NewBareMatch(Resource).Complete(match => match.Restore(snapshot, history, false));

    /// <summary>
    /// The same but quicker, and also for <see cref="Match.SaveImage"/>. It refuses accidental damage, but forged bytes
    /// can crash the process. Use it on bytes that no stranger could have written.
    /// </summary>
    public Match RestoreTrusted(byte[] snapshot, int history = 0) =>
        NewBareMatch(Resource).Complete(match => match.Restore(snapshot, history, true));

    /// <summary>
    /// Compiles a pure expression, such as "count(viewer.hand)", for the views of this pack's matches.
    /// </summary>
    /// <param name="expression">Its text.</param>
    /// <param name="subject">The kind or the mechanic of its `subject`, such as "card", if it has one.</param>
    public Expression Compile(string expression, string? subject = null) => new(this, expression, subject);

    /// <summary>Looks up the name of a field, a zone, a card, an event or the like.</summary>
    /// <exception cref="KeyNotFoundException">No value of this pack can have that name.</exception>
    public Name GetName(string name)
    {
        using Lease pack = Resource.Hold();
        return Require(name);
    }

    /// <summary>The same, but returns false if no value of this pack can have that name.</summary>
    public bool TryGetName(string text, out Name name)
    {
        using Lease pack = Resource.Hold();
        return Find(text, out name);
    }

    /// <summary>The pack as JSON: its cards, kinds, events, actions, options, rules and layout hints.</summary>
    public string Describe()
    {
        using Lease pack = Resource.Hold();
        return Utf8.Read(cantrip_pack_describe(pack.Pointer));
    }

    /// <summary>Runs the pack's scenario tests, or those whose names the filter accepts.</summary>
    /// <exception cref="LoadException">A file of tests has errors.</exception>
    public IReadOnlyList<TestResult> RunTests(Func<string, bool>? filter = null)
    {
        var results = new List<TestResult>();
        string[] tests = LoadTests();
        for (int i = 0; i < tests.Length; i++)
        {
            if (filter == null || filter(tests[i]))
            {
                using Match match = NewBareMatch(Whole);
                results.Add(match.RunTest(i, tests[i]));
            }
        }
        return results;
    }

    /// <summary>
    /// Ends the use of the pack. Its matches, searches and expressions go on working until they are freed.
    /// </summary>
    public void Dispose()
    {
        Resource.Dispose();
        Whole.Dispose();
    }

    /// <summary>The caller holds the pack, or something that depends on it.</summary>
    internal Name Require(string text) =>
        Find(text, out Name name) ? name : throw new KeyNotFoundException($"nothing in the pack has the name '{text}'");

    private static Pack Build(string? name, IEnumerable<string> mods, IEnumerable<RuleFile> files)
    {
        var whole = new Resource(Species.Pack, cantrip_pack_new(IntPtr.Zero, IntPtr.Zero));
        try
        {
            var sources = new Sources(whole.Pointer);
            if (name != null)
            {
                sources.AddPack(name);
            }
            foreach (string mod in mods ?? throw new ArgumentNullException(nameof(mods)))
            {
                sources.AddMod(name!, mod);
            }
            foreach (RuleFile file in files ?? throw new ArgumentNullException(nameof(files)))
            {
                sources.AddFile((file ?? throw new ArgumentNullException(nameof(files))).Name, file.Name, file.Bytes);
            }
            Resource played = LoadWithoutTests(whole, sources.Shipped) ?? whole;
            if (played == whole)
            {
                LoadOrThrow(whole.Pointer);
            }
            bool isNative = cantrip_bundle_use_native(played.Pointer) == Status.Ok;
            return new Pack(played, whole) { IsNative = isNative, FileWarnings = sources.Warnings };
        }
        catch
        {
            whole.Dispose();
            throw;
        }
    }

    private static Resource? LoadWithoutTests(Resource whole, string? shipped)
    {
        byte[]? name = shipped == null ? null : Utf8.Terminated(shipped, nameof(shipped));
        IntPtr copy = cantrip_bundle_for_play(whole.Pointer, name);
        if (copy != IntPtr.Zero && cantrip_pack_load(copy) == Status.Ok)
        {
            return new Resource(Species.Pack, copy);
        }
        cantrip_pack_free(copy);
        return null;
    }

    private static void LoadOrThrow(IntPtr pack)
    {
        Status status = cantrip_pack_load(pack);
        if (status == Status.Ok)
        {
            return;
        }
        // A second attempt to load tests that have errors is a misuse, but the report is still there.
        IReadOnlyList<Diagnostic> errors = status == Status.NoMemory ? [] : new Report(pack).Errors;
        throw errors.Count > 0
            ? new LoadException(Utf8.Read(cantrip_pack_report(pack, Format.Text)), errors)
            : CantripException.From(status);
    }

    private string[] LoadTests()
    {
        using Lease pack = Whole.Hold();
        if (!areTestsLoaded)
        {
            LoadOrThrow(pack.Pointer);
            areTestsLoaded = true;
        }
        string[] tests = new string[cantrip_pack_test_count(pack.Pointer)];
        for (int i = 0; i < tests.Length; i++)
        {
            tests[i] = Utf8.Read(cantrip_pack_test_name(pack.Pointer, i));
        }
        return tests;
    }

    private Match NewBareMatch(Resource rules)
    {
        using Lease pack = rules.Hold();
        return new Match(this, new Resource(Species.Match, cantrip_match_new(pack.Pointer), rules));
    }

    private bool Find(string text, out Name name)
    {
        if (names.TryGetValue(text ?? throw new ArgumentNullException(nameof(text)), out name))
        {
            return true;
        }
        name = new Name(cantrip_pack_name(Resource.Pointer, Utf8.Terminated(text, nameof(text))));
        if (name != default)
        {
            names[text] = name;
        }
        return name != default;
    }
}

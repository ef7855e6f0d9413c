// Loading packs, their errors and their scenario tests.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using static Cantrip.Tests.Expect;

namespace Cantrip.Tests;

internal static class PackTests
{
    public static void ShippedPacksLoadByNameOnNativeCode()
    {
        Equal(string.Join(" ", Games.Shipped), string.Join(" ", Pack.Shipped.OrderBy(name => name)));
        Has(Pack.EngineVersion, Runner.RunCantrip("--version"));
        foreach (string name in Games.Shipped)
        {
            using Pack pack = Pack.Load(name);
            True(pack.IsNative, $"{name} is on the VM");
            Has($"\"id\":\"{name}\"", pack.Describe());
        }
    }

    public static void FilesHaveTheProgramsOrderAndNames()
    {
        Runner.Write("game/main.rules", Games.YardRules);
        string[] files = ["a/z", "a-b", "B", "\uFF21", "\U0001F415", "deep/mods/kept", "mods/one", "mods/two/x", "c"];
        for (int i = 0; i < files.Length; i++)
        {
            Runner.Write($"game/{files[i]}.rules", $"beast extra_{i} {{}}\r\n");
        }
        foreach (string skipped in new[] { ".hidden.rules", "#draft.rules", "old.rules~", "notes.txt" })
        {
            Runner.Write($"game/{skipped}", "not rules");
        }
        Runner.Write("game/checks.rules", "test \"t\" { expect true }");
        Runner.Write("other/game/c.rules", "beast clash {}");
        Runner.Write("loose.rules", "\uFEFFbeast loose {}");
        Runner.Run("ln", "-s .. game/a/loop");
        Runner.Run("ln", "-s game link");
        AgreesWithProgram("link/", "two", "one", "other/game", "loose.rules");
        AgreesWithProgram("game/main.rules");
        AgreesWithProgram("duel", "forced");
        AgreesWithProgram(Path.Combine(Runner.Tree, "rules/duel"), "forced");
    }

    public static void FilesInMemoryLieOverAPack()
    {
        using Pack pack = Pack.Load("duel", ["forced"], [new RuleFile("mine.rules", "card flourish {}")]);
        True(pack.TryGetName("flourish", out _) && !pack.IsNative);
        True(!pack.TryGetName("florish", out _));
        Has("florish", Throws<KeyNotFoundException>(() => pack.GetName("florish")).Message);
    }

    public static void MissingFilesAreNamed()
    {
        Has("innovation", Throws<FileNotFoundException>(() => Pack.Load("dual")).Message);
        Has("'forged'", Throws<FileNotFoundException>(() => Pack.Load("duel", "forged")).Message);
        Throws<FileNotFoundException>(() => Pack.Load(""));
        Has("holds no .rules", Throws<FileNotFoundException>(() => Pack.Load(".")).Message);
        Runner.Write("game/cards.RULES", "");
        Has("Letter case", Throws<IOException>(() => Pack.Load("game")).Message);
    }

    public static void LoadErrorsHaveTheirPlaces()
    {
        const string Name = "odd \"[é]\\:1,}.rules";
        const string Text = "pack p { players 1 }\nconst a = 1\nconst b = nothing\n  const c = nowhere\n";
        LoadException failure = Throws<LoadException>(() => Pack.Load(new RuleFile(Name, Text)));
        Equal(Status.Invalid, failure.Status);
        Equal($"{Name} 3 11|{Name} 4 13",
            string.Join("|", failure.Errors.Select(e => $"{e.File} {e.Line} {e.Column}")));
        Has("'nothing'", failure.Errors[0].Message);
        Has("const c = nowhere", failure.Message);
        Throws<LoadException>(() => Pack.Load(new RuleFile("nul.rules", "pack p { players 1 }\0")));
        Throws<ArgumentException>(() => Pack.Load());
    }

    public static void WarningsHaveTheirPlaces()
    {
        const string Text = "pack p { players 1 }\nevent never()\non never { finish(players[0]) }";
        using Pack pack = Pack.Load(new RuleFile("w.rules", Text));
        True(pack.Warnings.Any(warning => warning is { File: "w.rules", Line: 3 }), string.Join("\n", pack.Warnings));

        Runner.Write("game/yard.rules", Games.YardRules);
        string stray = Runner.Write("game/more.rules.txt", "");
        Equal(stray, Pack.Load("game").Warnings.Single().File);
    }

    public static void ScenarioTestsRun()
    {
        using Pack duel = Pack.Load("duel");
        IReadOnlyList<TestResult> results = duel.RunTests();
        Has($"{results.Count} passed", Runner.RunCantrip("test duel"));
        True(results.All(result => result.Passed));

        var rules = new RuleFile("yard.rules", Games.YardRules);
        using Pack yard =
            Pack.Load(rules, new("t.rules", "test \"yes\" { expect true }\ntest \"no\" { expect 1 == 2 }"));
        Equal("yes True, no False", string.Join(", ", yard.RunTests().Select(test => $"{test.Name} {test.Passed}")));
        Has("t.rules:2:", yard.RunTests(name => name == "no").Single().Message);

        using Pack broken = Pack.Load(rules, new("t.rules", "test \"bad\" { expect nothing }"));
        Equal("t.rules", Throws<LoadException>(() => broken.RunTests()).Errors[0].File);
        Equal("t.rules", Throws<LoadException>(() => broken.RunTests()).Errors[0].File);
    }

    private static void AgreesWithProgram(string name, params string[] mods)
    {
        string folder = Path.GetRandomFileName();
        string with = string.Concat(mods.Select(mod => $" --with {mod}"));
        Runner.RunCantrip($"simulate {name}{with} --games 1 --record {folder}");
        using Pack pack = Pack.Load(name, mods);
        using Match match = pack.Start();
        Equal(RulesOf(File.ReadAllText(Directory.GetFiles(folder).Single())), RulesOf(match.GetJournal()));
    }

    private static string RulesOf(string journal) =>
        journal.Remove(journal.IndexOf("\nplayers ", StringComparison.Ordinal));
}

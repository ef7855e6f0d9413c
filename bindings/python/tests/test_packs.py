"""Loading packs, and their scenario tests."""

import json
import shutil
from pathlib import Path

import pytest
from support import ROOT, SHIPPED, TAKE_AWAY, play, run_program

import cantrip

GAME = "pack game { players 1 }\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def heading(journal):
    return journal[: journal.index("\nplayers ")]


def test_the_shipped_packs_run_on_their_built_in_code():
    assert cantrip.shipped() == SHIPPED
    assert [cantrip.load(name).engine for name in SHIPPED] == ["native"] * 4
    assert cantrip.load("duel", engine="vm").engine == "vm"
    assert cantrip.load("duel", ["forced"]).engine == "vm"


def test_the_version_is_the_programs():
    assert cantrip.__version__ in run_program("--version").split()


def test_files_have_the_order_and_the_names_that_the_program_gives_them(tmp_path):
    names = ["b.rules", "a/z.rules", "a.rules", "a-b.rules", "Z.rules", "é.rules", "deep/mods/kept.rules"]
    names += ["mods/one.rules", "mods/two/x.rules", "../other/game/b.rules", "../loose.rules"]
    names += [".hidden.rules", "#draft.rules", "~lock.rules", "b.rules~", ".git/x.rules", "mods/unused.rules"]
    folder = write(tmp_path / "game", {name: f"const c{number} = 1\n" for number, name in enumerate(names)})
    write(folder, {"main.rules": TAKE_AWAY.read_text(), "tests.rules": 'test "t" { expect game.stones == 10 }\n'})
    (folder / "a/loop").symlink_to(folder)
    mods = ["two", "one", tmp_path / "other/game", str(tmp_path / "loose.rules")]

    run_program("simulate", folder, *(f"--with={mod}" for mod in mods), "--games=1", "--record", tmp_path / "out")
    theirs = heading(next((tmp_path / "out").iterdir()).read_text())
    assert "file game/b.rules (2)\n" in theirs
    for source in folder, f"{folder}/", f"{folder}/a/..":
        assert heading(cantrip.load(source, mods).match().journal()) == theirs


def test_a_shipped_name_comes_first_and_a_path_is_always_on_disk(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"duel/game.rules": GAME}))
    ids = [cantrip.load(source).describe()["id"] for source in ("duel", "./duel", Path("duel"), "duel/game.rules")]
    assert ids == ["duel", "game", "game", "game"]


def test_rules_and_mods_can_be_given_as_text():
    pack = cantrip.load({"game.rules": GAME}, [{"mod.rules": b"extend game { field x: int = 4 }"}])
    assert pack.match().evaluate("game.x") == 4


def test_a_load_error_has_its_place(tmp_path):
    write(tmp_path, {"a.rules": GAME, "b.rules": "\nconst x = missing\nconst y = absent\n"})
    with pytest.raises(cantrip.LoadError, match="missing") as caught:
        cantrip.load(tmp_path)
    error = caught.value
    assert (error.status, error.file, error.line, error.column) == (4, str(tmp_path / "b.rules"), 2, 11)
    assert [each.line for each in error.errors] == [2, 3]


@pytest.mark.parametrize("text", [b"\0", b"\xff\xfe", GAME.encode() + b"\0"])
def test_what_is_not_rules_is_a_load_error(text):
    with pytest.raises(cantrip.LoadError):
        cantrip.load({"game.rules": text})


def test_what_is_missing_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"arena, duel, innovation, tower.*'dual'"):
        cantrip.load("dual")
    with pytest.raises(FileNotFoundError, match=r"mods: forced.*'forged'"):
        cantrip.load("duel", ["forged"])
    with pytest.raises(FileNotFoundError, match="nowhere"):
        cantrip.load(tmp_path / "nowhere")
    with pytest.raises(cantrip.InvalidError, match=r"holds no \.rules files"):
        cantrip.load(tmp_path)
    with pytest.raises(cantrip.InvalidError, match="no files"):
        cantrip.load({})
    with pytest.raises(TypeError, match="list"):
        cantrip.load("duel", "forced")
    with pytest.raises(ValueError, match="'fast'"):
        cantrip.load("duel", engine="fast")


def test_a_misnamed_file_is_not_passed_over_in_silence(tmp_path):
    with pytest.warns(UserWarning, match=r"take '\.txt' off"):
        cantrip.load(write(tmp_path, {"game.rules": GAME, "cards.rules.txt": ""}))
    (tmp_path / "cards.rules.txt").unlink()
    with pytest.raises(cantrip.InvalidError, match="Letter case"):
        cantrip.load(write(tmp_path, {"more.RULES": ""}))


def test_warnings_have_their_places_and_a_test_counts_as_a_use():
    files = {"game.rules": GAME + "query unused(): int = 1\n"}
    assert [(each.file, each.line) for each in cantrip.load(files).warnings] == [("game.rules", 2)]
    assert cantrip.load(files | {"tests.rules": 'test "t" { expect unused() == 1 }'}).warnings == []


def test_a_pack_of_ones_own_can_run_as_native_code(take_away, monkeypatch):
    native = cantrip.load(TAKE_AWAY, engine="native")
    assert (take_away.engine, native.engine) == ("vm", "native")
    assert play(native.match(seed=1)).journal() == play(take_away.match(seed=1)).journal()

    monkeypatch.setenv("CC", "false")
    assert cantrip.load(TAKE_AWAY, engine="native").engine == cantrip.load("duel", engine="native").engine == "native"
    for compiler in "false", "no-such-compiler":
        monkeypatch.setenv("CC", compiler)
        with pytest.raises(cantrip.MisuseError, match=f"(?s)needs a working C compiler.*{compiler}"):
            cantrip.load({"game.rules": GAME}, engine="native")


def test_the_scenarios_are_those_that_the_program_runs():
    scenarios = cantrip.scenarios("duel", ["forced"])
    assert len(scenarios) == json.loads(run_program("test", "duel", "--with=forced", "--json"))["passed"]
    for scenario in scenarios:
        scenario.run()


def test_a_scenario_that_fails_says_where(tmp_path):
    shutil.copytree(ROOT / "examples/starter", tmp_path / "game")
    write(tmp_path / "game", {"wrong.rules": 'test "too much life" {\n  expect p1.life == 99\n}\n'})
    scenario = cantrip.scenarios(tmp_path / "game")[-1]
    assert str(scenario) == "too much life"
    with pytest.raises(cantrip.FailedError, match=r"wrong\.rules:2"):
        scenario.run()

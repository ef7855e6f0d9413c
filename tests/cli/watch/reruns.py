"""`check --watch` and `test --watch`, under each way that an editor saves. Every wait is for output."""
import json
import os
import pathlib
import queue
import shutil
import signal
import subprocess
import tempfile
import threading
import time
import unittest

CANTRIP = os.environ["CANTRIP"]
PATIENCE = 120
GAME = "use cards\npack game { players 2 }\nextend card { const cost: int }\n"


def passing(*names):
    return "".join(f'test "{name}" {{ expect true }}\n' for name in names)


class Watching(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.pack = self.folder / "my game"
        self.write("game.rules", GAME)

    def write(self, name, text):
        (self.pack / name).parent.mkdir(parents=True, exist_ok=True)
        (self.pack / name).write_text(text)

    def spawn(self, *words):
        self.process = subprocess.Popen([CANTRIP, *words, "--watch"], cwd=self.folder, stdout=subprocess.PIPE,
                                        stderr=subprocess.STDOUT, text=True, start_new_session=True)
        self.addCleanup(self.process.wait)
        self.addCleanup(self.process.kill)

    def start(self, *words):
        def read():
            with self.process.stdout as output:
                for line in output:
                    self.lines.put(line)

        self.spawn(*words)
        self.lines = queue.Queue()
        threading.Thread(target=read, daemon=True).start()

    def next_run(self):
        """All that is printed until the program is waiting again."""
        lines = iter(lambda: self.lines.get(timeout=PATIENCE), "Watching my game for changes. Ctrl-C stops.\n")
        return "".join(lines)

    def expect(self, text):
        """On a busy machine a run may see a save half done, so earlier runs are passed over."""
        while text not in (output := self.next_run()):
            print(f"waiting for {text!r}, and passing over {output!r}")
        return output

    def press_ctrl_c(self):
        os.killpg(self.process.pid, signal.SIGINT)
        self.assertEqual(self.process.wait(PATIENCE), 0)

    def test_each_way_of_saving(self):
        self.write("a.rules", passing("first"))
        self.start("test", "my game")
        self.expect("ok    first\n1 passed")

        before = (self.pack / "a.rules").stat()
        self.write("a.rules", passing("again"))
        os.utime(self.pack / "a.rules", ns=(before.st_atime_ns, before.st_mtime_ns + 1))
        self.expect("ok    again\n1 passed")

        self.write("a.rules.tmp", passing("renamed"))
        os.replace(self.pack / "a.rules.tmp", self.pack / "a.rules")
        self.expect("ok    renamed\n1 passed")

        with open(self.pack / "a.rules", "w") as file:
            self.expect("0 passed")
            file.write(passing("late"))
        self.expect("ok    late\n1 passed")

        for name in "bcd":
            self.write(f"new/deep/{name}.rules", passing(name))
        self.expect("4 passed")

        (self.folder / "outside.rules").write_text(passing("linked"))
        (self.pack / "link.rules").symlink_to("../outside.rules")
        (self.pack / "loop").symlink_to(".")
        self.expect("ok    linked")
        (self.folder / "outside.rules").write_text(passing("followed"))
        self.expect("ok    followed")

        shutil.rmtree(self.pack / "new")
        self.expect("2 passed")
        self.press_ctrl_c()

    def test_errors_and_a_missing_pack_do_not_stop_it(self):
        self.write("a.rules", "card a { cots 1 }\n")
        self.start("check", "my game")
        self.expect("did you mean 'cost'")
        self.write("a.rules", "card a { cost 1 }\n")
        self.expect("0 errors")
        self.write("b.RULES", "")
        self.expect("Letter case matters")
        (self.pack / "b.RULES").unlink()
        self.expect("0 errors")
        self.pack.rename(self.folder / "away")
        self.expect("there is no pack")
        (self.folder / "away").rename(self.pack)
        self.expect("0 errors")
        self.process.terminate()
        self.assertEqual(self.process.wait(PATIENCE), 0)

    def test_mods_sheets_and_flags(self):
        self.write("mods/hard/a.rules", passing("mod one", "left out"))
        (self.folder / "extra.rules").write_text(passing("mod two"))
        self.start("test", "my game", "--with", "hard", "--with", "./extra.rules", "--only", "mod ", "--json")
        self.assertEqual(json.loads(self.next_run()), {"passed": 2, "failed": 0, "failures": []})
        self.write("mods/hard/b.rules", passing("mod three"))
        self.expect('"passed":3')
        (self.folder / "extra.rules").write_text('test "mod two" { expect jab.cost == 4 }\n')
        self.expect("there is no")
        (self.folder / "cards.csv").write_text("Name,Cost\nJab,4\n")
        subprocess.run([CANTRIP, "import", "sheet", "cards.csv", "--pack", "my game", "--kind", "card", "--out",
                        "my game/cards.rules"], cwd=self.folder, check=True)
        self.expect('"passed":3')
        self.press_ctrl_c()

    def test_other_files_cause_no_run(self):
        """They change all the time. Files that are watched must be still for a run to start, so none ever would."""
        def churn():
            while not is_done.wait(0.002):
                for name in (".a.rules.swp", "a.rules~", "#a.rules#", ".#a.rules", "a.rules.bak", "4913",
                             ".git/b.rules", "mods/unused.rules"):
                    self.write(name, str(time.time()))

        self.start("test", "my game")
        self.next_run()
        is_done = threading.Event()
        thread = threading.Thread(target=churn)
        thread.start()
        self.addCleanup(thread.join)
        self.addCleanup(is_done.set)
        self.write("a.tmp", passing("saved"))
        os.replace(self.pack / "a.tmp", self.pack / "a.rules")
        self.assertIn("ok    saved", self.next_run())
        self.press_ctrl_c()

    def test_a_signal_ends_a_run_that_is_under_way(self):
        """The run cannot end by itself, since nobody reads its output."""
        self.write("a.rules", passing(*(f"{number} {'long ' * 200}" for number in range(1000))))
        self.spawn("test", "my game")
        with self.process.stdout as output:
            output.readline()
            self.process.terminate()
            self.assertEqual(self.process.wait(PATIENCE), 0)
            self.assertNotIn("passed", output.read())

    def test_it_stops_when_nobody_reads(self):
        self.spawn("check", "my game")
        self.process.stdout.readline()
        self.process.stdout.close()
        self.write("a.rules", passing("unread"))
        self.assertEqual(self.process.wait(PATIENCE), 2)

    def test_wrong_calls(self):
        for words, message in ((["check", "duel"], "no file to watch"), (["test", "./absent"], "cannot read"),
                               (["check", "my game", "--with", "absent"], "there is no mod"),
                               (["serve", "--stdio", "--store", ":memory:", "--pack", "a=duel"], "no file to watch")):
            result = subprocess.run([CANTRIP, *words, "--watch"], cwd=self.folder, stdin=subprocess.DEVNULL,
                                    capture_output=True, text=True, timeout=PATIENCE)
            self.assertEqual(result.returncode, 2)
            self.assertIn(message, result.stderr)


unittest.main()

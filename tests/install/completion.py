"""Types at bash on a terminal, and reads what Tab does. usage: completion.py SCRIPT, with an empty $HOME"""

import os
import pty
import re
import select
import shlex
import subprocess
import sys
import unittest
from pathlib import Path

SET_UP = r"""
PS1=
bind -x '"\C-t": printf "%s%s%s\n" "<<" "$READLINE_LINE" ">>"; READLINE_LINE='
bind '"\C-o": insert-completions'
"""


def help_of(*verb):
    return subprocess.check_output(["cantrip", *verb, "--help"], text=True)


class Completion(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        os.chdir(Path.home())
        subprocess.run(["cantrip", "new", "my game"], check=True, stdout=subprocess.DEVNULL)
        Path("my game/mods/harder").mkdir(parents=True)
        Path("my game/mods/harder/harder.rules").touch()
        for name in ("old match.journal", "one file.rules", "one file.txt"):
            Path(name).touch()
        Path(".bashrc").write_text(f"{SET_UP}\nsource {shlex.quote(script)}\n")
        cls.shell, cls.terminal = pty.fork()
        if cls.shell == 0:
            os.execvpe("bash", ["bash", "-i"], {**os.environ, "TERM": "dumb", "INPUTRC": os.devnull})

    @classmethod
    def tearDownClass(cls):
        os.close(cls.terminal)
        os.waitpid(cls.shell, 0)

    def line_after(self, keys):
        # The terminal would take the control keys for itself if they came before bash is reading.
        self.read_until(rb"ready\r\n", b"echo rea''dy\n")
        return self.read_until(rb"<<(.*)>>", f"cantrip {keys}\x14".encode())[1].decode().removeprefix("cantrip ")

    def read_until(self, pattern, keys):
        os.write(self.terminal, keys)
        output = b""
        while not (found := re.search(pattern, output)):
            self.assertTrue(select.select([self.terminal], [], [], 60)[0], output)
            output += os.read(self.terminal, 4096)
        return found

    def offers(self, line):
        return set(shlex.split(self.line_after(line + "\x0f"))[len(shlex.split(line + "_")) - 1:])

    def assert_completes(self, typed, expected):
        self.assertEqual(self.line_after(typed + "\t"), expected)

    def test_every_verb_and_flag(self):
        verbs = re.findall(r"^  (\w+)", help_of(), re.M)
        self.assertIn("simulate", verbs)
        self.assertEqual(self.offers(""), set(verbs))
        for verb in verbs:
            self.assertEqual(self.offers(f"{verb} --"), {"--help", *re.findall(r"^  (--\S+)", help_of(verb), re.M)})

    def test_words(self):
        self.assert_completes("sim", "simulate ")
        self.assert_completes("help sim", "help simulate ")
        self.assert_completes("--v", "--version ")
        self.assert_completes("simulate duel --ga", "simulate duel --games ")
        self.assert_completes("play duel --engine n", "play duel --engine native ")
        self.assert_completes("import g", "import gamedata ")
        self.assert_completes("import s", "import sheet ")
        self.assert_completes("simulate duel --games ", "simulate duel --games ")
        self.assert_completes("nonsense ", "nonsense ")

    def test_packs(self):
        self.assertEqual(self.offers("check "), {"duel", "innovation", "tower", "arena", "my game", "one file.rules"})
        self.assert_completes("simulate --seed 1 --json inn", "simulate --seed 1 --json innovation ")
        self.assert_completes("simulate --option a=b inn", "simulate --option a=b innovation ")
        self.assert_completes("serve --pack tow", "serve --pack tower ")

    def test_a_store_and_its_copy(self):
        self.assert_completes("bac", "backup ")
        self.assert_completes(r"backup one\ file.r", r"backup one\ file.rules ")
        self.assert_completes(r"backup x.db one\ file.r", r"backup x.db one\ file.rules ")

    def test_mods(self):
        self.assert_completes("check duel --with f", "check duel --with forced ")
        self.assert_completes("check duel --with=f", "check duel --with=forced ")
        self.assert_completes(r"check my\ game --with h", r"check my\ game --with harder ")
        self.assert_completes("check 'my game' --with h", "check 'my game' --with harder ")

    def test_bots(self):
        self.assertEqual(self.offers("simulate duel --bots "), {"random", "eager", "reckless", "mcts"})
        self.assert_completes("simulate --bots mc", "simulate --bots mcts ")
        self.assert_completes("simulate tower --bots ad", "simulate tower --bots adept ")
        self.assert_completes("play duel --bots eager,hu", "play duel --bots eager,human ")

    def test_paths_with_spaces(self):
        self.assert_completes("check my", r"check my\ game/")
        self.assert_completes(r"check one\ f", r"check one\ file.rules ")
        self.assert_completes("check 'my game/ca", "check 'my game/cards.rules' ")
        self.assert_completes("replay ~/ol", r"replay ~/old\ match.journal ")
        self.assert_completes(r"impact duel a b old\ m", r"impact duel a b old\ match.journal ")
        self.assert_completes("simulate duel --record o", "simulate duel --record o")

    def test_typed_text_is_never_run(self):
        self.line_after("check '$(touch ran)' --with \t")
        self.line_after('check "$(touch ran)" --with \t')
        self.assertFalse(Path("ran").exists())


if __name__ == "__main__":
    script = sys.argv[1]
    unittest.main(argv=sys.argv[:1], verbosity=2)

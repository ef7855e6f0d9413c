"""Drives live games as a shell would, and checks that the terminal is put back however they end.

Every wait is for something that the program prints or does. The alarm only turns a hang into a failure.
"""
import fcntl
import os
import re
import resource
import select
import signal
import struct
import subprocess
import sys
import termios
import tty

ENTER = b"\x1b[?1049h"
LEAVE = b"\x1b[?25h\x1b[?1049l"
FRAME_END = b"\x1b[J"
CANTRIP = sys.argv[1]

# Job control needs a session that has the terminal, and only a new process can be sure of starting one.
if os.fork():
    sys.exit(os.wait()[1] != 0)
os.setsid()
signal.signal(signal.SIGALRM, signal.default_int_handler)  # Its traceback shows what was awaited.
signal.alarm(120)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
ours, theirs = os.openpty()
fcntl.ioctl(theirs, termios.TIOCSCTTY, 0)
signal.signal(signal.SIGHUP, lambda *_: None)
ORIGINAL = termios.tcgetattr(theirs)


def resize(rows, columns):
    fcntl.ioctl(ours, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))


def take_foreground():
    os.setpgid(0, 0)
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    os.tcsetpgrp(0, os.getpid())
    for number in (signal.SIGTTOU, signal.SIGTSTP):
        signal.signal(number, signal.SIG_DFL)


class Game:
    def __init__(self, *arguments):
        print("cantrip play", *arguments, flush=True)
        resize(24, 80)
        self.unread = b""
        self.process = subprocess.Popen([CANTRIP, "play", *arguments], stdin=theirs, stdout=theirs, stderr=theirs,
                                        preexec_fn=take_foreground)
        self.read_past(ENTER)

    def read_past(self, mark):
        while mark not in self.unread:
            has_ended = self.process.poll() is not None
            if select.select([ours], [], [], 5 if has_ended else 0.1)[0]:
                self.unread += os.read(ours, 65536)
            else:
                assert not has_ended, (mark, self.unread)
        before, self.unread = self.unread.split(mark, 1)
        return before.decode()

    def frame(self, keys, text):
        """Presses the keys, and returns the rows of the first frame that has the text."""
        os.write(ours, keys)
        while True:
            rows = re.findall(r"\x1b\[\d+H(.*?)\x1b\[0m\x1b\[K", self.read_past(FRAME_END))
            if text in "\n".join(rows):
                return rows

    def ends(self, status, text=b""):
        self.read_past(LEAVE)
        if text:
            self.read_past(text)
        assert self.process.wait() == status, self.process.returncode
        assert termios.tcgetattr(theirs) == ORIGINAL


def write(name, text):
    with open(name, "w", encoding="utf-8") as file:
        file.write(text)


def paused_game(*settings):
    """A resumed game starts paused. This one is a tick short of the first charge."""
    if os.path.exists("paused.journal"):
        os.remove("paused.journal")
    subprocess.run([CANTRIP, "play", "siege.rules", "--save", "paused.journal", *settings], input=b"wait 1.9\n",
                   stdout=subprocess.DEVNULL, check=True)
    game = Game("--resume", "paused.journal")
    game.rows = game.frame(b"", "time 1.9s")
    assert not termios.tcgetattr(theirs)[3] & (termios.ICANON | termios.ECHO)
    return game


def commands(name):
    with open(name, encoding="utf-8") as file:
        return [line.split(" ;")[0] for line in file if line.startswith(("host ", "p1 "))]


def test_keys():
    game = paused_game()
    assert len(game.rows) == 24 and max(map(len, game.rows)) < 80, game.rows
    assert any(re.match(r"x 1\) Stone +There is no charge", row) for row in game.rows), game.rows
    game.frame(b".", "  2) Stone")
    # The function key's sequence has digits in it, which must not throw a stone.
    game.frame(b"\x1b[15~+", "speed x2")
    game.frame(b"2", "p1: throw Stone")
    resize(8, 30)
    while len(rows := game.frame(b"", "time 2.0s")) != 8:
        pass
    assert max(map(len, rows)) < 30 and any("1) Stone" in row for row in rows), rows
    os.write(ours, b"q")
    game.ends(0, b"--resume paused.journal")
    assert commands("paused.journal") == ["host tick 19", "host tick 1", "p1 throw stone#2"]


def test_signals():
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        game = paused_game()
        game.frame(b".", "time 2.0s")
        if number == signal.SIGINT:
            os.write(ours, b"\x03")
        else:
            game.process.send_signal(number)
        game.ends(0, b"--resume paused.journal")
        assert commands("paused.journal") == ["host tick 19", "host tick 1"]
    for number in (signal.SIGQUIT, signal.SIGUSR1):
        game = paused_game()
        game.process.send_signal(number)
        game.ends(-number)


def test_suspension():
    game = paused_game()
    for _ in range(2):
        os.write(ours, b"\x1a")
        game.read_past(LEAVE)
        assert os.WIFSTOPPED(os.waitpid(game.process.pid, os.WUNTRACED)[1])
        assert termios.tcgetattr(theirs) == ORIGINAL
        game.process.send_signal(signal.SIGCONT)
        game.frame(b"", "time 1.9s")
        assert termios.tcgetattr(theirs) != ORIGINAL
    os.write(ours, b"q")
    game.ends(0, b"--resume paused.journal")


def give_terminal(group):
    former = signal.signal(signal.SIGTTOU, signal.SIG_IGN)
    os.tcsetpgrp(theirs, group)
    signal.signal(signal.SIGTTOU, former)


def test_background():
    """After Ctrl-Z, `bg` and `fg`, the settings to go back to are not those of the shell's line editor."""
    game = paused_game()
    os.write(ours, b"\x1a")
    assert os.WIFSTOPPED(os.waitpid(game.process.pid, os.WUNTRACED)[1])
    game.read_past(LEAVE)
    give_terminal(os.getpgrp())
    tty.setcbreak(theirs)
    game.process.send_signal(signal.SIGCONT)
    assert os.WSTOPSIG(os.waitpid(game.process.pid, os.WUNTRACED)[1]) == signal.SIGTTOU
    termios.tcsetattr(theirs, termios.TCSANOW, ORIGINAL)
    give_terminal(game.process.pid)
    game.process.send_signal(signal.SIGCONT)
    game.frame(b"", "time 1.9s")
    os.write(ours, b"q")
    game.ends(0, b"--resume paused.journal")


def test_choice():
    write("omen.rules",
          'extend game { timer omen after 2 { players[0].gold += ask players[0] "Omen" from [3, 4, 50] } }')
    game = Game("siege.rules", "--with", "omen.rules")
    assert "time 0.2s" in game.frame(b"", "CHOOSE")[-2]
    assert "time 0.2s" in game.frame(b"..+", "speed x2")[-2]
    assert "  c) answer 50" in game.frame(b"-", "speed x1")
    # A digit is the key of the answer that it looks like, so the first of these does nothing.
    game.frame(b"14", "gold 4")
    game.frame(b"q", "Save the game first?")
    os.write(ours, b"n")
    game.ends(0)
    assert not os.path.exists("siege-1.journal")


def test_endings():
    game = paused_game()
    os.write(ours, b"+++++ ")
    game.ends(0, b"To start the next run")
    write("flaw.rules", "extend game { timer flaw after 20 { gate = 1 / (gate - 3) } }")
    game = paused_game("--with", "flaw.rules")
    os.write(ours, b".")
    game.ends(1, b"halted on a fault")


test_keys()
test_signals()
test_suspension()
test_background()
test_choice()
test_endings()

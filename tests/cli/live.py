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
    # A test that was itself started in the background has some of these ignored, which the game would inherit.
    for number in (signal.SIGTTOU, signal.SIGTTIN, signal.SIGTSTP, signal.SIGINT, signal.SIGQUIT, signal.SIGUSR1):
        signal.signal(number, signal.SIG_DFL)


class Game:
    def __init__(self, *arguments, opening=ENTER):
        print("cantrip play", *arguments, flush=True)
        resize(24, 80)
        self.unread = b""
        self.process = subprocess.Popen([CANTRIP, "play", *arguments], stdin=theirs, stdout=theirs, stderr=theirs,
                                        preexec_fn=take_foreground)
        self.read_past(opening)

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
        return [line.split(" ;")[0] for line in file if line.startswith(("host ", "p1 ", "p2 "))]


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


def paused_arena(bots, script, *settings):
    """The hands are Knight, Archers, Giant and Minions, and the Musketeer is next. Only p1 ever plots, in secret."""
    write("quiet.rules", """
          extend player { field plots: int }
          event whisper(agent: player) seen by agent @news
          action plot(agent: player from players) seen by agent {
            if agent.seat == 1 and agent.plots == 0
            do { agent.plots = 1; emit whisper(agent) }
          }
          policy plotter { prefer plot }""")
    if os.path.exists("arena.journal"):
        os.remove("arena.journal")
    subprocess.run([CANTRIP, "play", "arena", "--with", "quiet.rules", "--option", "shuffled=false", "--bots", bots,
                    "--save", "arena.journal", *settings], input=script, stdout=subprocess.DEVNULL, check=True)
    return Game("--resume", "arena.journal", "--bots", bots)


def find(rows, text):
    """The row and the column of the first place on the field that has the text."""
    return next((i, row.index(text)) for i, row in enumerate(rows) if text in row[:row.rfind("|") + 1])


def test_field():
    game = paused_arena("human,plotter", b"wait 5\n")
    rows = game.frame(b"", "time 5.0s")
    assert len(rows) == 24 and max(map(len, rows)) < 80, rows
    assert find(rows, "[k]") < find(rows, "~====~") < find(rows, "[K]"), rows
    for text in ("elixir", "crowns 0", "next: Musketeer", "1) Knight", "5 elixir"):
        assert text in "\n".join(rows), (text, rows)
    rows = game.frame(b"1", "deploy Knight (9500,10500)")
    assert find(rows, "~====~") < find(rows, ": : :") and find(rows, "(@)"), rows
    # Enter does nothing on a vetoed point.
    rows = game.frame(b"KK\r\x1b[C", "(10500,18500)")
    assert rows[-1] == "An enemy tower guards that ground." and find(rows, "(X)"), rows
    assert "(X)" not in "".join(game.frame(b"\x1b", "1-9 play"))
    # The cursor comes back at the nearest allowed point.
    game.frame(b"2", "deploy Archers (10500,14500)")
    rows = game.frame(b"Hhh\x1b[D\x1bOB\r", "p1: deploy Archers")
    assert find(rows, "A9A9")[1] < find(rows, "[K]")[1], rows
    assert any("3) Giant" in row for row in rows), "a card has lost its key"
    assert game.frame(b"3", "deploy Giant")[-1] == "Not enough elixir."
    resize(45, 120)
    while len(rows := game.frame(b"", "time 5.0s")) != 45:
        pass
    assert rows[42].startswith("|###") and rows[0].rindex("|") > 50 and max(map(len, rows)) < 120, rows
    resize(5, 20)
    while len(game.frame(b"", "time 5.0s")) != 5:
        pass
    os.write(ours, b"q")
    game.ends(0, b"--resume arena.journal")
    assert commands("arena.journal") == ["host tick 100", "p1 deploy archers#1 (3500,13500)"]


def test_second_seat():
    game = paused_arena("plotter,human", b"wait 5\n")
    rows = game.frame(b"", "p2 (you)")
    assert find(rows, "[k]") < find(rows, "[K]"), rows
    assert sum("elixir #" in row for row in rows) == sum("next:" in row for row in rows) == 1, rows
    assert not re.search("plot|whisper", "".join(rows)), rows
    # The map is turned, and so are the keys.
    game.frame(b"1", "deploy Knight (8500,21500)")
    rows = game.frame(b"kH\r", "p2: deploy Knight")
    assert find(rows, "~====~") < find(rows, "N9") and find(rows, "N9")[1] < find(rows, "[K]")[1], rows
    os.write(ours, b"q")
    game.ends(0, b"--resume arena.journal --bots plotter,human")
    assert commands("arena.journal")[-1] == "p2 deploy knight#2 (12500,20500)"
    game = Game("--resume", "arena.journal", "--bots", "plotter,plotter")
    rows = game.frame(b"", "watching plotter")
    assert "p1: plot" in "".join(rows) and "p1: whisper" in "".join(rows), rows
    assert find(rows, "n9") < find(rows, "~====~") and find(rows, "n9")[1] > find(rows, "[K]")[1], rows
    os.write(ours, b"q")
    game.ends(0)


def test_spell_and_ability():
    deck = "blue_deck=[archer_queen,zap,giant,minions,musketeer,fireball,arrows,knight]"
    game = paused_arena("human,plotter", b"wait 12\ndeploy archer queen (9500,500)\ndeploy zap (3500,25500)\n",
                        "--option", deck)
    rows = game.frame(b"..", "time 12.1s")
    assert find(rows, "+++++") < find(rows, "~====~") and re.search(r"\[p\]-\d+", "".join(rows)), rows
    assert "[p]-" not in "".join(game.frame(b"." * 18, "time 13.0s"))
    assert "+++" not in "".join(game.frame(b"." * 60, "time 16.0s"))
    rows = game.frame(b"5", "p1: ability Archer Queen")
    assert any("x 5) ability Archer Queen" in row for row in rows), rows
    game.frame(b"5", "The ability is in use.")
    os.write(ours, b"q")
    game.ends(0)


def test_turn_based_cursor():
    game = Game("skirmish.rules", "--bots", "human,lazy", "--save", "skirmish.journal", opening=b"p1> ")
    game.frame(b"march\r", "march Scout (15,15)")
    assert game.frame(b"k", "(15,25)")[-1] == "Scouts do not swim."
    os.write(ours, b"\x1b")
    game.read_past(b"p1> ")
    game.frame(b"march\r", "march Scout (15,15)")
    game.frame(b"hj", "march Scout (5,5)")
    os.write(ours, b"\r")
    game.read_past(b"p1> ")
    os.write(ours, b"quit\r")
    game.read_past(b"--resume skirmish.journal")
    assert game.process.wait() == 0 and termios.tcgetattr(theirs) == ORIGINAL
    assert commands("skirmish.journal") == ["p1 march scout#1 (5,5)", "p2 end_turn"]


test_keys()
test_signals()
test_suspension()
test_background()
test_choice()
test_endings()
test_field()
test_second_seat()
test_spell_and_ability()
test_turn_based_cursor()

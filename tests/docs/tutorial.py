"""Follows doc/tutorial.md from top to bottom, in the current folder. Each command must print what the page shows.

A block headed `rules FILE` is added to that file, and one headed `diff FILE` edits it. In a `console` block, what
follows a prompt is typed, and a line of three dots stands for any lines.
"""
import re
import subprocess
import sys

PROMPT = re.compile(r"^(?:p\d>|.*\[Y/n\]) (.*)$", re.MULTILINE)


def add(path, text):
    with open(path, "a", encoding="utf-8") as file:
        file.write(text)


def edit(path, diff):
    old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] == sign) for sign in "-+")
    with open(path, encoding="utf-8") as file:
        text = file.read()
    if text.count(old) != 1:
        sys.exit(f"{path} should have this once:\n{old}")
    with open(path, "w", encoding="utf-8") as file:
        file.write(text.replace(old, new))


def steady(text):
    """Leaves out what differs from run to run, and the lines of the standard modules, which move."""
    text = re.sub(r"^\d+ games in .*\n", "", text, flags=re.MULTILINE)
    return re.sub(r"(std/\w+\.rules):\d+", r"\1", text)


def run(command, shown):
    typed = "".join(line + "\n" for line in PROMPT.findall(shown))
    result = subprocess.run(command, shell=True, input=typed, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                            encoding="utf-8", check=False)
    pattern = "".join(r"(?:.*\n)*?" if line == "...\n" else re.escape(line) for line in steady(shown).splitlines(True))
    if not re.fullmatch(pattern, steady(result.stdout)):
        sys.exit(f"$ {command}\nThe page shows:\n{shown}\nBut it printed:\n{result.stdout}")
    if result.returncode != ("FAIL" in shown):
        sys.exit(f"$ {command}\nIts exit status is {result.returncode}.")
    print("ok", command)


def follow(page):
    commands = 0
    for sort, path, text in re.findall(r"^```(\w+) ?(.*)\n((?:.*\n)*?)```$", page, re.MULTILINE):
        if sort == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
                run(command, shown)
                commands += 1
        else:
            {"rules": add, "diff": edit}[sort](path, text)
    if not commands or commands != page.count("\n$ "):
        sys.exit("the page has commands that were not run")


with open(sys.argv[1], encoding="utf-8") as tutorial:
    follow(tutorial.read())

"""Checks that each card of the arena has the same figures and mechanics in an imported pack.

usage: import_real.py ARENA IMPORTED
"""
import glob
import re
import sys

DEFINITION = re.compile(r"^(card|spell|troop|building|force|buff) (\w+) \{(.*?)\}$", re.M | re.S)
# The import knows more than the arena needs to: these matter only to cards that the arena lacks.
EXTRA = {"uncursable", "reaches_hidden"}


def split(text, separators):
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if depth == 0 and character in separators:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts if part.strip()]


def read(folder):
    text = "".join(open(path, encoding="utf-8").read() for path in glob.glob(folder + "/**/*.rules", recursive=True))
    text = re.sub(r' *//.*|"[^"\n]*"| @\w+(\([^)]*\))?', "", text)
    return {name: (kind, body) for kind, name, body in DEFINITION.findall(text)}


def value_of(word, pack):
    """A definition stands for what it is made of, so that its id does not matter."""
    number = re.fullmatch(r"([\d.]+)(tiles|ms|s)", word)
    if number:
        return str(round(float(number[1]) * {"tiles": 1000, "ms": 1 / 50, "s": 20}[number[2]]))
    if word not in pack:
        return word
    kind, body = pack[word]
    members = []
    for statement in split(body, ";\n"):
        name, _, rest = statement.partition(" ")
        if name == "with":
            members += [use for use in split(rest, ",") if use not in EXTRA]
        elif name not in ("name", "text") and statement != "hitpoints 0":
            members.append(f"{name}({rest})")
    members = [re.sub(r"(?<=[(,] )[\w.]+|(?<=\()[\w.]+", lambda found: value_of(found[0], pack), member)
               for member in members]
    return kind + "{" + "; ".join(sorted(members)) + "}"


def main():
    arena, imported = read(sys.argv[1]), read(sys.argv[2])
    cards = [name for name, (kind, _) in arena.items() if kind in ("card", "spell")]
    differing = [name for name in cards if value_of(name, arena) != value_of(name, imported)]
    for name in differing:
        print(f"{name} differs:\n  {value_of(name, arena)}\n  {value_of(name, imported)}")
    print(f"{len(cards) - len(differing)} of {len(cards)} cards agree")
    sys.exit(1 if differing or len(cards) < 30 else 0)


main()

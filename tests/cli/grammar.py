"""Checks that the TextMate grammar knows the parser's words and no others. tests/vscode checks how it colours them."""
import json
import pathlib
import re
import sys

ROOT = pathlib.Path(sys.argv[1])
FOLDER = ROOT / "editors" / "vscode"
LANGUAGE = json.loads((FOLDER / "package.json").read_text(encoding="utf-8"))["contributes"]
GRAMMAR = json.loads((FOLDER / LANGUAGE["grammars"][0]["path"]).read_text(encoding="utf-8"))

# The parser has these in quotes too, to give advice or as part of a word.
NOT_KEYWORDS = {"assert", "cancel_", "rate", "setup"}
# The checker, and not the parser, gives these their meaning.
BUILT_IN = {"self", "this", "it", "game", "players", "owner", "viewer", "bool", "definition", "int", "list", "point",
            "set", "text"}


def check_keywords():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "src" / "syntax").glob("parse*.c"))
    code = re.sub(r"/\*.*?\*/", "", source, flags=re.DOTALL)
    parsed = set(re.findall(r'(?<!\\)"([a-z_]{2,})"', code)) - NOT_KEYWORDS - BUILT_IN
    lists = (re.search(r"\(\?:([a-z|]+)\)\(\?!", rule.get("match", "")) for rule in GRAMMAR["patterns"])
    coloured = {word for words in lists if words for word in words[1].split("|")} - BUILT_IN
    assert parsed == coloured, f"only the parser has {parsed - coloured}; only the grammar has {coloured - parsed}"


assert LANGUAGE["grammars"][0]["scopeName"] == GRAMMAR["scopeName"]
json.loads((FOLDER / LANGUAGE["languages"][0]["configuration"]).read_text(encoding="utf-8"))
check_keywords()

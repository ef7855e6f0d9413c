"""Checks that each relative link of the manual leads to a file, and to a heading if it names one.

The README must also link to every page.
"""
import pathlib
import re
import sys


def prose(page):
    """The page's lines, with those of code blocks left blank."""
    text = page.read_text(encoding="utf-8")
    return re.sub(r"^```.*?^```$", lambda block: "\n" * block[0].count("\n"), text, flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """The names that GitHub gives to the page's headings. One that is taken gets a number."""
    names = set()
    for heading in re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE):
        name = stem = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        number = 0
        while name in names:
            number += 1
            name = f"{stem}-{number}"
        names.add(name)
    return names


def links(page):
    """Gives each relative link as its line, its text, the file that it leads to, and its anchor."""
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for link in re.finditer(r"\]\((?![a-z]+:)(([^)#]*)#?([^)]*))\)", text):
        target = (page.parent / link[2]).resolve() if link[2] else page
        yield text.count("\n", 0, link.start()) + 1, link[1], target, link[3]


def problems(root):
    readme = root / "README.md"
    manual = sorted(root.glob("doc/*.md"))
    if not manual:
        yield "doc: there are no pages"
    for page in [readme, *manual, root / "tests/released/README.md"]:
        for line, text, target, anchor in links(page):
            place = f"{page.relative_to(root)}:{line}"
            if not target.exists() or root not in target.parents:
                yield f"{place}: {text} leads to no file of the source tree"
            elif anchor and (target.suffix != ".md" or anchor not in anchors(target)):
                yield f"{place}: {text} leads to no heading"
    listed = {target for _, _, target, _ in links(readme)}
    yield from (f"README.md: there is no link to {page.relative_to(root)}" for page in manual if page not in listed)


sys.exit("\n".join(problems(pathlib.Path(sys.argv[1]).resolve())) or None)

"""Works each observation out again from the seat's JSON view and the pack's description, as doc/learning.md says."""

import collections
import ctypes
import json
import re

import pytest
from support import ROOT, SHIPPED

import cantrip
from cantrip import _library

numpy = pytest.importorskip("numpy")

SOURCES = [
    *SHIPPED,
    *(ROOT / "examples" / name for name in ("creatures", "deckbuilder", "starter", "tricks")),
    *(ROOT / f"tests/unit/packs/{name}.rules" for name in ("oddments", "secrets", "memory", "menagerie")),
]

write_view = _library.declare("match_view", ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)


def view_of(match, seat):
    return json.loads(match._read_text(lambda pointer, text: write_view(pointer, seat, ctypes.byref(text))))


def magnitude(number):
    size = 1 + abs(number)
    doublings = size.bit_length() - 1
    return (doublings + size / 2**doublings - 1) / 4 * (-1 if number < 0 else 1)


class Declarations:
    def __init__(self, description):
        self.description = description
        self.kinds = {kind["id"]: kind for sort in ("kinds", "cards", "mechanics") for kind in description[sort]}

    def fields_of(self, name):
        kind = self.kinds.get(name)
        return {**self.fields_of(kind["parent"]), **{field["id"]: field for field in kind["fields"]}} if kind else {}


class Rebuilt(collections.Counter):
    """More features than an observation has, by their names."""

    def __init__(self, declarations, view):
        super().__init__()
        self.declarations = declarations
        self.view = view
        self.faces = {}
        holders = {"game": view["game"], **{self.name_of(player["id"]): player for player in view["players"]}}
        for holder in holders.values():
            self.note_faces(holder)
        for part, holder in holders.items():
            self.add_state(part, holder, "game" if part == "game" else "player")
            for name, items in holder["zones"].items():
                self.add_zone(f"{part}.{name}", items)
        self[f"seat:p{view['viewer']}"] = 1
        self["clock"] = magnitude(view["clock"] // (declarations.description["ticks"] or 1))
        self.update(f"winners:{self.name_of(f'p{seat}')}" for seat in view["winners"])
        for choice in view["choices"]:
            self["asked:" + self.name_of(f"p{choice['seat']}")] = 1
            if "prompt" in choice:
                self.add_choice(choice)

    def name_of(self, value):
        if isinstance(value, bool):
            return "yes" if value else "no"
        if seat := re.fullmatch(r"p(\d+)(\..*)?", str(value)):
            after = (int(seat[1]) - self.view["viewer"]) % len(self.view["players"])
            return (f"me+{after}" if after else "me") + (seat[2] or "")
        return "none" if value is None else self.faces.get(str(value), str(value))

    def face_of(self, item):
        if item.get("hidden"):
            return item.get("known") or "?" + ",".join(f"{name}={value}" for name, value in item["fields"].items())
        fields = self.declarations.fields_of(item["definition"]).values()
        badges = [field["id"] for field in fields if {"badge", "colour"} & {*field["hints"]} and not field["const"]]
        values = [item["fields"].get(badge) for badge in badges]
        return "/".join([item["definition"], *(value for value in values if isinstance(value, str))])

    def note_faces(self, holder):
        for items in holder.get("zones", {}).values():
            for item in items:
                if "id" in item:
                    self.faces[item["id"]] = self.face_of(item)
                    self.note_faces(item)

    def add_point(self, part, point, hints):
        description = self.declarations.description
        terrain = description.get("terrain")
        is_turned = "position" in hints and description["hints"].get("top") == self.view["viewer"]
        for axis, value in zip("xy", point, strict=True):
            if terrain:
                share = value / terrain["cell"] / len(terrain["rows"][0] if axis == "x" else terrain["rows"])
            self[f"{part}:{axis}"] += (1 - share if is_turned else share) if terrain else magnitude(value)

    def add_fields(self, stem, values, kind):
        fields = self.declarations.fields_of(kind)
        for name, value in values.items():
            part = f"{stem}.{name}"
            field = fields.get(name) or fields.get(name.partition("[")[0], {"type": "", "hints": {}})
            full = field["hints"].get("meter") or field["hints"].get("health")
            if field["type"] == "point":
                self.add_point(part, value, field["hints"])
            elif type(value) is int:
                self[part] += value / full if type(full) is int else magnitude(value)
            else:
                self[part] += bool(value)
                items = value if isinstance(value, list) else [value]
                self[f"{part}:(count)"] += magnitude(len(items))
                self.update(f"{part}:{self.name_of(item)}" for item in items)

    def add_state(self, part, entity, kind):
        self.add_fields(part, entity["fields"], kind)
        self[f"{part}:(held)"] = magnitude(sum(map(len, entity.get("zones", {}).values())))
        for mechanic in entity["mechanics"]:
            self[f"{part}.({mechanic['mechanic']})"] += 1
            self.add_fields(f"{part}.({mechanic['mechanic']})", mechanic["fields"], mechanic["mechanic"])

    def add_zone(self, part, items):
        self[f"{part}:(count)"] = magnitude(len(items))
        for face, count in collections.Counter(map(self.face_of, items)).items():
            self[f"{part}:{face}"] = magnitude(count) if face.startswith("?") else count
        if items:
            self[f"{part}.(top):{self.face_of(items[0])}"] = 1
        for row, item in enumerate((item for item in items if "id" in item), 1):
            self[f"{part}.{row}:{self.face_of(item)}"] = 1
            self.add_state(f"{part}.{row}", item, item["definition"])

    def add_choice(self, choice):
        for name, number in ("least", choice["min"]), ("most", choice["max"]), ("picks", len(choice["picked"])):
            self[f"choice:{name}"] = magnitude(number)
        self.update(f"choice.picked:{self.name_of(pick)}" for pick in choice["picked"])
        self[f"choice.prompt:{choice['prompt']['id']}"] = 1
        arguments = choice["prompt"]["arguments"].values()
        self["choice:figure"] = magnitude(next((value for value in arguments if type(value) is int), 0))
        for value in arguments:
            self[f"choice.subject:{self.name_of(value)}"] = 1


def plain_name(feature):
    """Without the kind that tells two fields apart, or the type of an answer."""
    return re.sub(r"(?<=[\w\]])\(\w+\)|answer \w+=", "", feature)


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: getattr(source, "name", source))
def test_an_observation_follows_from_the_view(source):
    pack = cantrip.load(source)
    description = pack.describe()
    declarations = Declarations(description)
    env = cantrip.VectorEnv(pack, 1, seed=1, players=description["players"]["max"])
    # The picks so far are no part of a view. The library's own tests show that they give nothing away.
    checked = [index for index, name in enumerate(env.feature_names) if not name.startswith(("picked:", "twin."))]
    names, columns = numpy.unique([plain_name(env.feature_names[index]) for index in checked], return_inverse=True)
    names = names.tolist()
    random = numpy.random.default_rng(1)
    ever_set = numpy.zeros(len(names), bool)
    for step in range(400):
        if step % 7 == 0:
            seat = int(env.seats[0]) if step % 3 else step // 21 % env.players + 1
            rebuilt = Rebuilt(declarations, view_of(env.match(0), seat))
            actual = numpy.bincount(columns, env.observe(0, seat)[0][checked])
            wrong = numpy.flatnonzero(~numpy.isclose(actual, [rebuilt.get(name, 0) for name in names], atol=1e-5))
            assert not [(names[index], actual[index], rebuilt[names[index]]) for index in wrong]
            ever_set |= actual != 0
        env.step([random.choice(numpy.flatnonzero(env.masks[0]))])
    assert ever_set.sum() > 10

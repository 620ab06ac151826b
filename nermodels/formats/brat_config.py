"""brat's `annotation.conf`, which says what may be marked, and the way in which it spells names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from nermodels.formats import limits
from nermodels.formats.layer_fields import attribute_label
from nermodels.formats.raw import RawLocated
from nermodels.formats.report import Kind, Place
from nermodels.formats.schema import Schema, SchemaLabel
from nermodels.formats.source import Source
from nermodels.formats.zips import Entry
from nermodels.layers import LAYER_OF_KIND, SWITCH_NAMES, LabelKind, attribute_of

FORMAT = "brat-config"
#: brat turns any other character of a configured type into "_", so we write 症 as "_x75C7_".
_NOT_IN_A_TYPE = re.compile(r"[^A-Za-z0-9_-]|_(?=x[0-9A-F]{4})")
#: A value or a code may have any character but those that separate the parts of a line.
_NOT_IN_A_VALUE = re.compile(r"[\s,|<>]|_(?=x[0-9A-F]{4})")
_ESCAPE = re.compile(r"_x((?!D[89A-F])[0-9A-F]{4}|[1-9A-F][0-9A-F]{4})_")
_SECTION = re.compile(r"\s*\[([^\]]*)\]\s*")
_MACRO = re.compile(r"<[A-Za-z_-]+>")
_ALL_ENTITIES = {"<ENTITY>", "<ANY>"}
#: Macros and pairs of types multiply, so a small file could otherwise ask for any amount of memory.
_MOST_EXPANDED = 2 * limits.MEGABYTE

#: A line's place, the type that it defines, and the types or values of each of its arguments.
_Rule = tuple[Place, str, dict[str, list[str]]]


def escape_type(name: str) -> str:
    return _NOT_IN_A_TYPE.sub(_escaped, name)


def escape_value(value: str) -> str:
    return _NOT_IN_A_VALUE.sub(_escaped, value)


def _escaped(character: re.Match[str]) -> str:
    return f"_x{ord(character[0]):04X}_"


def unescape(name: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), name) if "_x" in name else name


def is_schema(name: str) -> bool:
    return name.lower().endswith("annotation.conf")


def recognises(source: Source) -> bool:
    """Any of brat's configuration files, so that `visual.conf` is not read as a corpus."""
    if not source.name.lower().endswith(".conf"):
        return False
    return is_schema(source.name) or any(map(_SECTION.fullmatch, source.head))


def read(source: Source) -> Iterator[RawLocated]:
    """Set the source's `schema`. The file has no records."""
    limits.check_size(source.name, source.size, limits.MEGABYTE)
    budget = _Budget(source)
    sections = _sections(source, budget)
    if "entities" not in sections:
        source.report.note(Kind.OTHER_FILE, source.place())
        return iter(())
    for place, _, _ in sections.get("events", ()):
        source.report.note(Kind.UNREAD_RULE, place)
    entities = list(dict.fromkeys(name for _, name, _ in sections["entities"]))
    labels = [SchemaLabel(LabelKind.SPAN, name) for name in entities]
    if any("<NORM>" in arguments for _, _, arguments in sections["entities"]):
        labels.append(_switch(LabelKind.CODES))
    labels += _attributes(sections.get("attributes", ()), set(entities), source, budget)
    labels += _relations(sections.get("relations", ()), set(entities), source, budget)
    source.schema = [
        label
        for label in labels
        if label.kind is LabelKind.SPAN or LAYER_OF_KIND[label.kind] in source.options.layers
    ]
    return iter(())


class _Budget:
    def __init__(self, source: Source) -> None:
        self._source, self._left = source, _MOST_EXPANDED

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise self._source.place().error(
                "Its macros and pairs of types expand too far. Import the folder without it.",
                "其中的宏和类型组合展开后过大。请去掉此文件后再导入文件夹。",
            )


def _switch(kind: LabelKind) -> SchemaLabel:
    return SchemaLabel(kind, SWITCH_NAMES[kind])


def _sections(source: Source, budget: _Budget) -> dict[str, list[_Rule]]:
    sections: dict[str, list[_Rule]] = {}
    rules: list[_Rule] = []
    macros: dict[str, str] = {}

    def expanded(use: re.Match[str]) -> str:
        budget.spend(len(text := macros.get(use[0], use[0])))
        return text

    with source.text() as lines:
        for number, line in enumerate(map(str.strip, lines), 1):
            if section := _SECTION.fullmatch(line):
                rules = sections.setdefault(section[1], [])
            elif (macro := _MACRO.match(line)) and line[macro.end() :].startswith("="):
                macros[macro[0]] = _MACRO.sub(expanded, line[macro.end() + 1 :].strip())
            elif line.strip("-") and line[0] not in "#!":  # "!" is a heading that nobody can choose
                terms, *rest = _MACRO.sub(expanded, line).split(maxsplit=1) or [""]
                pairs = (argument.partition(":") for argument in "".join(rest).split(","))
                arguments = {
                    key.strip(): [unescape(each.strip()) for each in values.split("|")]
                    for key, _, values in pairs
                    if values
                }
                name = unescape(terms.partition("|")[0]).strip()
                if name and limits.is_label(name):
                    rules.append((source.place(number), name, arguments))
                else:
                    source.report.note(Kind.UNREAD_RULE, source.place(number))
    return sections


def _attributes(
    rules: Iterable[_Rule], entities: set[str], source: Source, budget: _Budget
) -> list[SchemaLabel]:
    targets: dict[str, set[str]] = {}
    defaults = set()
    for place, name, arguments in rules:
        types = set(arguments.get("Arg", ())) & _ALL_ENTITIES or entities.intersection(
            arguments.get("Arg", ())
        )
        values: Sequence[str | None] = [each for each in arguments.get("Value", ()) if each] or [
            None
        ]
        labels = {each: attribute_label(name, each, place, source.report) for each in values}
        if not types or not all(map(limits.is_label, labels.values())):  # of events or relations
            source.report.note(Kind.UNREAD_RULE, place)
            continue
        default = arguments.get("<DEFAULT>", [""])[0]
        for value, label in labels.items():
            budget.spend(len(types))
            targets.setdefault(label, set()).update(types)
            if default == value or (value is None and default.lower() == "true"):
                defaults.add(label)
    return [
        SchemaLabel(
            LabelKind.ATTRIBUTE,
            label,
            applies_to=None if types & _ALL_ENTITIES else frozenset(types),
            is_default=label in defaults,
        )
        for label, types in targets.items()
    ]


def _relations(
    rules: Iterable[_Rule], entities: set[str], source: Source, budget: _Budget
) -> list[SchemaLabel]:
    pairs: dict[str, set[tuple[str, str]]] = {}
    unlimited, nests = set(), False
    for place, name, arguments in rules:
        ends = [types for key, types in arguments.items() if not key.startswith("<")]
        sides = [
            entities if _ALL_ENTITIES.intersection(e) else entities.intersection(e) for e in ends
        ]
        if name in ("<OVERLAP>", "ENTITY-NESTING"):
            nests = True
        elif len(sides) != 2 or not all(sides):
            source.report.note(Kind.UNREAD_RULE, place)
        elif all(side is entities for side in sides):
            pairs.setdefault(name, set())
            unlimited.add(name)
        else:
            budget.spend(len(sides[0]) * len(sides[1]))
            pairs.setdefault(name, set()).update(product(sides[0], sides[1]))
    return [_switch(LabelKind.NESTING)] * nests + [
        SchemaLabel(LabelKind.RELATION, name, pairs=None if name in unlimited else frozenset(each))
        for name, each in pairs.items()
    ]


def write_files(schema: Schema, used: Iterable[tuple[LabelKind, str]]) -> Iterator[Entry]:
    """`annotation.conf` and `visual.conf`. A label that only the records have is not limited."""
    labels = {(label.kind, label.name): label for label in schema}
    for kind, name in used:
        labels.setdefault((kind, name), SchemaLabel(kind, name))
    of_kind = {kind: [each for each in labels.values() if each.kind is kind] for kind in LabelKind}
    entities = [label.name for label in of_kind[LabelKind.SPAN]]
    attributes: dict[tuple[str, bool], list[SchemaLabel]] = {}
    for label in of_kind[LabelKind.ATTRIBUTE]:
        attributes.setdefault((attribute_of(label.name), "=" in label.name), []).append(label)
    lines = ["[entities]", *map(escape_type, entities), "[relations]"]
    if of_kind[LabelKind.NESTING]:
        lines.append("<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>")
    for label in of_kind[LabelKind.RELATION]:
        lines += _relation_lines(label)
    lines += ["[events]", "[attributes]"]
    lines += (_attribute_line(name, values) for (name, _), values in attributes.items())
    yield "annotation.conf", ["\n".join([*lines, ""]).encode()]
    names = entities + [label.name for label in of_kind[LabelKind.RELATION]]
    names += (name for name, _ in attributes)
    shown = [f"{escape_type(name)} | {name.replace('|', '/')}" for name in dict.fromkeys(names)]
    yield "visual.conf", ["\n".join(["[labels]", *shown, "[drawing]", ""]).encode()]


def _types(names: Iterable[str] | None) -> str:
    return "|".join(map(escape_type, sorted(names or ()))) or "<ENTITY>"


def _relation_lines(label: SchemaLabel) -> list[str]:
    """A line allows every pair of its types, so each head has a line of its own."""
    tails: dict[str, list[str]] = {}
    for head, tail in sorted(label.pairs or ()):
        tails.setdefault(head, []).append(tail)
    sides = [(_types([head]), _types(each)) for head, each in tails.items()]
    return [
        f"{escape_type(label.name)}\tArg1:{head}, Arg2:{tail}"
        for head, tail in sides or [(_types(None), _types(None))]
    ]


def _attribute_line(name: str, labels: Sequence[SchemaLabel]) -> str:
    is_limited = all(label.applies_to for label in labels)
    types = {each for label in labels for each in label.applies_to or ()} if is_limited else None
    parts = [f"Arg:{_types(types)}"]
    values = [escape_value(label.name.partition("=")[2]) for label in labels]
    if any(values):
        parts.append(f"Value:{'|'.join(values)}")
    defaults = [value for value, label in zip(values, labels, strict=True) if label.is_default]
    if defaults:
        parts.append(f"<DEFAULT>:{defaults[0] or 'true'}")
    return f"{escape_type(name)}\t{', '.join(parts)}"

"""The lines of a brat `.ann` that are about its spans: attributes, normalisations and relations."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import count, pairwise

from msgspec.structs import replace

from nermodels.formats.brat_config import escape_type, escape_value, unescape
from nermodels.formats.layer_fields import attribute_label
from nermodels.formats.links import Link, Positions, links_to_relations, missing_span
from nermodels.formats.raw import RawRecord
from nermodels.formats.report import Kind, Place, Report
from nermodels.formats.source import Source
from nermodels.layers import Layer
from nermodels.markup import Markup, Relation
from nermodels.messages import Message, UserError

_ATTRIBUTE = re.compile(r"[AM]\d*\t(\S+) (T\S*)(?: ([^\t]+))?(?:\t.*)?")
#: BioNLP's corpora put `Annotation:` and `Referent:` before the two parts.
_CODE = re.compile(r"N\d*\t\S+ (?:Annotation:)?(T\S*) (?:Referent:)?([^\s:]+):(\S+)(?:\s.*)?")
_RELATION = re.compile(r"R\d*\t(\S+) ([^\s:]+):(T\S*) [^\s:]+:(T\S*)(?:\s.*)?")
_EQUIVALENCE = re.compile(r"\*\t(\S+)((?: T\S*){2,})(?:\t.*)?")
#: brat names a database before each code. A project has one terminology, and so no such name.
_OUR_DATABASE = "Codes"
_LEFT_OUT = {Layer.ATTRIBUTES: Kind.ATTRIBUTES_LEFT_OUT, Layer.CODES: Kind.CODES_LEFT_OUT}


def add_layers(
    record: RawRecord, lines: Sequence[tuple[Place, str]], positions: Positions, source: Source
) -> None:
    """Put what these lines say into the record. Events, and all about them, are reported."""
    report = source.report
    relations: list[Relation] = []
    said: defaultdict[tuple[int, Layer], set[str]] = defaultdict(set)

    def say(layer: Layer, span_id: str, value: str, place: Place) -> None:
        if span_id not in positions and layer in source.options.layers:
            raise missing_span(value, span_id)
        if (position := positions.get(span_id)) is None:
            report.note(_LEFT_OUT[layer], place)
        else:
            said[position, layer].add(value)

    for place, line in lines:
        try:
            if match := _ATTRIBUTE.fullmatch(line):
                value = match[3] and unescape(match[3])
                label = attribute_label(unescape(match[1]), value, place, report)
                say(Layer.ATTRIBUTES, match[2], label, place)
            elif match := _CODE.fullmatch(line):
                say(Layer.CODES, match[1], unescape(match[3]), place)
                if (database := match[2][:40]) != _OUR_DATABASE:
                    report.note(Kind.CODE_SYSTEM, place, detail=Message(database, database))
            elif links := _links(line):
                relations += links_to_relations(links, positions, place, source)
            else:
                report.note(Kind.RELATION if line[0] in "RE*" else Kind.OTHER_ANNOTATION, place)
        except UserError as error:
            source.refuse_or_skip(place, error.message)
    record.relations = relations
    record.spans = [
        replace(
            span,
            attributes=frozenset(said.get((position, Layer.ATTRIBUTES), ())),
            codes=frozenset(said.get((position, Layer.CODES), ())),
        )
        for position, span in enumerate(record.spans or ())
    ]


def _links(line: str) -> list[Link]:
    if match := _RELATION.fullmatch(line):
        head, tail = (match[4], match[3]) if match[2] == "Arg2" else (match[3], match[4])
        return [(head, tail, unescape(match[1]))]
    if match := _EQUIVALENCE.fullmatch(line):  # brat, too, draws it as a chain
        return [(head, tail, unescape(match[1])) for head, tail in pairwise(match[2].split())]
    return []


def layer_lines(
    markup: Markup, written: Container[int], place: Place, report: Report
) -> Iterator[str]:
    """The lines about the spans at the `written` positions, whose ids count from T1."""
    attribute_ids, code_ids = count(1), count(1)
    for position, span in enumerate(markup.spans):
        if position not in written:
            report.note(Kind.ATTRIBUTES_UNWRITTEN, place, len(span.attributes))
            report.note(Kind.CODES_UNWRITTEN, place, len(span.codes))
            continue
        for label in sorted(span.attributes):
            name, _, value = label.partition("=")
            line = f"{escape_type(name)} T{position + 1} {escape_value(value)}"
            yield f"A{next(attribute_ids)}\t{line.rstrip()}\n"
        for code in sorted(span.codes):
            line = f"Reference T{position + 1} {_OUR_DATABASE}:{escape_value(code)}"
            yield f"N{next(code_ids)}\t{line}\t{code}\n"
    for number, relation in enumerate(markup.relations, 1):
        if relation.head in written and relation.tail in written:
            ends = f"Arg1:T{relation.head + 1} Arg2:T{relation.tail + 1}"
            yield f"R{number}\t{escape_type(relation.label)} {ends}\n"
        else:
            report.note(Kind.RELATIONS_UNWRITTEN, place)

"""Relations that name their spans by id, as brat, doccano, Label Studio and DiaKG have them."""

from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence

from nermodels.formats.raw import RawRecord
from nermodels.formats.report import Kind, Place
from nermodels.formats.source import Source
from nermodels.layers import Layer
from nermodels.markup import Relation
from nermodels.messages import UserError

#: The ids of its head and tail, and its label.
Link = tuple[str, str, str]
#: From a span's id to its position in the record. None is for one that the record does not hold.
Positions = Mapping[str, int | None]


def links_to_relations(
    links: Iterable[Link], positions: Positions, place: Place, source: Source
) -> list[Relation]:
    relations = []
    for head_id, tail_id, label in links:
        head, tail = positions.get(head_id), positions.get(tail_id)
        if Layer.RELATIONS in source.options.layers:
            if head is not None and tail is not None:
                relations.append(Relation(head, tail, label))
                continue
            for span_id in (head_id, tail_id):
                if span_id not in positions:
                    raise missing_span(label, span_id)
        source.report.note(Kind.RELATIONS_LEFT_OUT, place)
    return relations


def add_relations(
    links: Iterable[Link],
    records: Sequence[tuple[RawRecord, Sequence[str]]],
    place: Place,
    source: Source,
) -> None:
    """Share a row's relations among its records, each of which is given with its spans' ids."""
    owners = {span_id: index for index, (_, ids) in enumerate(records) for span_id in ids}
    starting: list[list[Link]] = [[] for _ in records]
    for link in links:
        starting[owners.get(link[0], 0)].append(link)
    elsewhere: dict[str, int | None] = dict.fromkeys(owners)
    for (record, ids), own_links in zip(records, starting, strict=True):
        own: dict[str, int | None] = {}
        for position, span_id in enumerate(ids):
            own.setdefault(span_id, position)
        record.relations = links_to_relations(own_links, ChainMap(own, elsewhere), place, source)


def missing_span(label: str, span_id: str) -> UserError:
    label, span_id = label[:40], span_id[:40]
    return UserError(
        f"“{label}” names the span “{span_id}”, which is missing.",
        f"“{label}”指向的标注“{span_id}”不存在。",
    )

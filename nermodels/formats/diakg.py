"""DiaKG's JSON: a document of paragraphs, whose sentences have entities and relations."""

from collections import ChainMap

from msgspec.structs import replace

from nermodels.formats import fields
from nermodels.formats.fields import Row
from nermodels.formats.links import links_to_relations
from nermodels.formats.offsets import match_quote
from nermodels.formats.raw import RawRecord
from nermodels.formats.report import Place
from nermodels.formats.source import Source
from nermodels.messages import Message, UserError
from nermodels.spans import Span


def recognises(row: Row) -> bool:
    items = row.get("paragraphs")
    if type(items) is not list or not items or type(items[0]) is not dict:
        return False
    return "sentences" in items[0] and "paragraph" in items[0] and "text" not in row


def read_row(row: Row, place: Place, source: Source) -> list[RawRecord]:
    """A record for each sentence, with an id made of its document, paragraph and own."""
    document = fields.name_of(row.get("doc_id")) or place.document
    meta = fields.meta_of(row, ("doc_id", "paragraphs"), place, source.report)
    sentences = [
        (f"{document}-{paragraph.get('paragraph_id', at)}-{each.get('sentence_id', number)}", each)
        for at, paragraph in enumerate(fields.objects_of(row, "paragraphs"))
        for number, each in enumerate(fields.objects_of(paragraph, "sentences"))
    ]
    # A relation that reaches into another sentence is left out, and is no fault.
    elsewhere: dict[str, int | None] = {
        str(item.get("entity_id")): None
        for _, sentence in sentences
        for item in fields.objects_of(sentence, "entities")
    }
    records = []
    for name, sentence in sentences:
        try:
            record = _read_sentence(sentence, elsewhere, place, source)
        except UserError as error:
            en, zh = error.message
            fault = Message(f"Sentence {name[:60]}: {en}", f"句子 {name[:60]}：{zh}")
            if not source.options.skip_faulty:
                raise UserError(*fault) from None
            source.refuse_or_skip(place, fault)
        else:
            record.id, record.meta = name, meta | {"document": document}
            records.append(record)
    return records


def _read_sentence(
    sentence: Row, elsewhere: dict[str, int | None], place: Place, source: Source
) -> RawRecord:
    text, items = fields.text_of(sentence, "sentence"), fields.objects_of(sentence, "entities")
    spans = [
        match_quote(_span(item, sentence), item.get("entity"), text, place, source.report)
        for item in items
    ]
    own: dict[str, int | None] = {str(item.get("entity_id")): at for at, item in enumerate(items)}
    links = [
        (
            str(item.get("head_entity_id")),
            str(item.get("tail_entity_id")),
            fields.label_of(item.get("relation_type")),
        )
        for item in fields.objects_of(sentence, "relations")
    ]
    relations = links_to_relations(links, ChainMap(own, elsewhere), place, source)
    return RawRecord(text, spans if "entities" in sentence else None, relations=relations)


def _span(item: Row, sentence: Row) -> Span:
    """Offsets count from the sentence's start, unless only the paragraph's fits the words."""
    span = fields.make_span(item.get("start_idx"), item.get("end_idx"), item.get("entity_type"))
    text, quote, shift = sentence["sentence"], item.get("entity"), sentence.get("start_idx")
    if text[span.start : span.end] != quote and type(shift) is int and 0 < shift <= span.start:
        moved = replace(span, start=span.start - shift, end=span.end - shift)
        return moved if text[moved.start : moved.end] == quote else span
    return span

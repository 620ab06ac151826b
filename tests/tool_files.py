"""One model-labelled sentence with nested spans and a relation, as other tools write it."""

from nermodels.markup import Markup, Relation
from nermodels.spans import Span

TEXT = "肺炎服布洛芬"
SPANS = [Span(3, 6, "Drug"), Span(0, 2, "Disease"), Span(0, 1, "Anatomy")]
MARKUP = Markup(SPANS, [Relation(0, 1, "treats")])

_PRODIGY_SPANS = [{"start": span.start, "end": span.end, "label": span.label} for span in SPANS]
PRODIGY = {
    "text": TEXT,
    "spans": _PRODIGY_SPANS,
    "relations": [
        {
            "head": 5,
            "child": 1,
            "head_span": _PRODIGY_SPANS[0] | {"token_start": 3, "token_end": 5},
            "child_span": _PRODIGY_SPANS[1] | {"token_start": 0, "token_end": 1},
            "color": "#ffd882",
            "label": "treats",
        }
    ],
    "_input_hash": 1,
    "answer": "accept",
}
DOCCANO = {
    "id": 4,
    "text": TEXT,
    "entities": [
        {"id": 70 - at, "label": span.label, "start_offset": span.start, "end_offset": span.end}
        for at, span in enumerate(SPANS)
    ],
    "relations": [{"id": 1, "from_id": 70, "to_id": 69, "type": "treats"}],
    "Comments": [],
}
DIAKG_SENTENCE = {
    "sentence_id": "0",
    "sentence": TEXT,
    "start_idx": 0,
    "end_idx": 6,
    "entities": [
        {
            "entity_id": f"T{at}",
            "entity": TEXT[span.start : span.end],
            "entity_type": span.label,
            "start_idx": span.start,
            "end_idx": span.end,
        }
        for at, span in enumerate(SPANS)
    ],
    "relations": [
        {
            "relation_type": "treats",
            "relation_id": "R0",
            "head_entity_id": "T0",
            "tail_entity_id": "T1",
        }
    ],
}
DIAKG = {
    "doc_id": "9",
    "paragraphs": [{"paragraph_id": "2", "paragraph": TEXT, "sentences": [DIAKG_SENTENCE]}],
}

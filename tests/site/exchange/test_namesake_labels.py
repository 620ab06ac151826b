"""A category that came later, and is called what a span label is."""

import json

from annotator.corpus.reading import accepted, as_records
from annotator.projects.labels import add_labels
from nermodels.markup import Markup
from nermodels.quality.agreement import measure_items
from nermodels.quality.items import records_to_items
from nermodels.quality.merge import merge_items
from nermodels.records import Record
from nermodels.spans import Span
from tests.site.exchange.rows import jsonl, span

LATER = frozenset({"category:symptom"})


def test_an_export_names_it_with_its_kind(project, add, fetch):
    add(("头痛", [(0, 2, "symptom")]))
    add_labels(project, [{"kind": "category", "name": "symptom"}])
    assert json.loads(fetch("export"))["unknown_labels"] == ["category:symptom"]


def test_an_import_leaves_only_the_category_unknown(project, upload):
    upload(
        {
            "a.jsonl": jsonl(
                {"text": "你好", "spans": [], "unknown_labels": [*LATER]},
                {"text": "咳", "spans": [span(0, 1)], "categories": ["symptom"]},
            )
        },
        create_labels=True,
    )
    records = as_records(project, accepted(project))
    assert [record.unknown_labels for record in records] == [LATER, set()]


def test_in_files_earlier_work_has_no_say_in_it():
    spans = [Span(0, 1, "symptom")]
    early = [Record("咳", Markup(spans), unknown_labels=LATER)]
    late = [Record("咳", Markup(spans, (), frozenset({"symptom"})))]
    items = records_to_items({"a": early, "b": early, "c": late})
    agreement = measure_items(items)
    assert (agreement.overall.exact.value, list(agreement.layers)) == (1, [])
    assert next(merge_items(items)).markup == late[0].markup

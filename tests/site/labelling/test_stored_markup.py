import json

import pytest
from django.db.models import TextField
from django.db.models.functions import Cast

from annotator.corpus.codec import json_to_markup, markup_to_json
from annotator.corpus.models import Sentence
from annotator.labelling.models import Annotation
from annotator.projects.label_set import LabelSet
from nermodels.markup import Markup, Relation
from nermodels.spans import Span

LAYERED = Markup(
    [Span(0, 2, 1, frozenset({9, 8}), frozenset({"R51"})), Span(0, 1, 2)],
    [Relation(0, 1, 5)],
    frozenset({7}),
)


@pytest.mark.parametrize(
    ("markup", "stored"),
    [
        (Markup(), []),
        (Markup([Span(2, 4, 1), Span(0, 2, 3)]), [[0, 2, 3], [2, 4, 1]]),
        (
            LAYERED,
            {
                "spans": [[0, 1, 2, [], []], [0, 2, 1, [8, 9], ["R51"]]],
                "relations": [[1, 0, 5]],
                "categories": [7],
            },
        ),
    ],
)
def test_the_stored_form(add, markup, stored):
    add("头痛三天")
    Sentence.objects.update(markup=markup)
    (text,) = Sentence.objects.values_list(Cast("markup", TextField()), flat=True)
    assert json.loads(text) == json.loads(markup_to_json(markup)) == stored
    assert json_to_markup(text) == Sentence.objects.get(markup=markup).markup == markup


@pytest.mark.parametrize(
    ("in_span", "in_save"), [({"fragments": [[1, 3]]}, {}), ({}, {"events": []})]
)
def test_a_save_with_an_unknown_field_is_refused_whole(project, add, annotator, in_span, in_save):
    (sentence,) = add("无头痛")
    span = {"start": 1, "end": 3, "label": LabelSet(project).ids["symptom"], **in_span}
    answer = annotator.put(f"sentences/{sentence.pk}/annotation", {"spans": [span], **in_save})
    assert answer.status_code == 400
    assert next(iter(in_span | in_save)) in json.dumps(answer.json()["fields"])
    assert not Annotation.objects.exists()


def test_a_suggestion_can_be_saved_just_as_it_came(project, add, annotator):
    _, sentence = add(("头痛三天", [(0, 2, "symptom")]), "又头痛了")
    (task,) = annotator.next()
    annotator.put(f"sentences/{sentence.pk}/annotation", {"spans": task["suggestions"]})
    sentence.refresh_from_db()
    assert LabelSet(project).named(sentence.markup) == Markup([Span(1, 3, "symptom")])

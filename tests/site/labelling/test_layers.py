"""Saving every layer: what is stored, what is refused, and what later changes leave of it."""

import pytest
from msgspec.structs import replace

from annotator.corpus.models import Sentence
from annotator.curation.label_changes import delete_label, undo_label_change
from annotator.curation.relabelling import settle_label_changes
from annotator.labelling.authors import author_of
from annotator.labelling.changesets import undo_changeset
from annotator.labelling.decisions import fix_in_bulk
from annotator.labelling.edits import Edit
from annotator.labelling.models import Annotation
from annotator.projects.label_set import LabelSet
from nermodels.markup import Markup, Relation
from nermodels.spans import Span
from tests.site.layers import DRUG, FULL, HEAD, HEADACHE, TEXT, add_layers

PLAIN = Markup([HEADACHE.bare(), DRUG])


@pytest.fixture
def sentence(layered, add):
    add(("头痛", Markup([Span(0, 2, "symptom", codes=frozenset({"R51"}))])))
    return add(TEXT)[0]


def accepted(sentence):
    row = Sentence.objects.get(pk=sentence.pk)
    return LabelSet(row.project).named(row.markup) if row.markup else row.state


def revise(person, sentence, markup, **body):
    base = person.get(f"sentences/{sentence.pk}/annotation").json()["save_id"]
    return person.save_markup(sentence, markup, base=base, **body)


def with_values(*values):
    return FULL.with_spans([HEAD, replace(HEADACHE, attributes=frozenset(values)), DRUG])


def test_every_layer_is_stored_and_comes_back(project, sentence, annotator):
    assert annotator.save_markup(sentence, FULL).status_code == 200
    assert accepted(sentence) == FULL
    task = annotator.get(f"sentences/{sentence.pk}/annotation").json()
    ids = dict(project.all_labels.values_list("name", "pk"))
    assert task["spans"][1] == {
        "start": 1, "end": 3, "label": ids["symptom"],
        "attributes": [ids["status=absent"]], "codes": ["R51"],
    }  # fmt: skip
    assert task["relations"] == [{"head": 2, "tail": 1, "label": ids["treats"]}]
    assert task["categories"] == [ids["therapy"]]


def test_relations_index_the_spans_in_the_order_sent(project, sentence, annotator):
    treats = project.all_labels.get(name="treats").pk
    relations = [{"head": 0, "tail": 1, "label": treats}]
    annotator.save(sentence, (5, 8, "treatment"), (1, 3, "symptom"), relations=relations)
    assert accepted(sentence) == Markup(PLAIN.spans, [Relation(1, 0, "treats")])


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        (with_values("status=absent", "status=present"), "not both"),
        (Markup([replace(DRUG, attributes=frozenset({"severe"}))]), "does not apply to “布洛芬”"),
        (Markup([replace(DRUG, codes=frozenset({"R51"}))]), "does not apply"),
        (Markup(PLAIN.spans, [Relation(0, 1, "treats")]), "cannot lead from “头痛”"),
        (Markup(categories=frozenset({"therapy", "diagnosis"})), "not both"),
    ],
)
def test_markup_outside_the_schema_is_refused_and_erases_nothing(
    sentence, annotator, markup, words
):
    annotator.save_markup(sentence, FULL)
    response = revise(annotator, sentence, markup)
    assert response.status_code == 400
    assert words in response.json()["detail"]
    assert accepted(sentence) == FULL


def test_a_missing_span_or_a_label_of_the_wrong_kind_is_refused(project, sentence, annotator):
    ids = dict(project.all_labels.values_list("name", "pk"))
    span = {"start": 1, "end": 3, "label": ids["symptom"]}
    for body, words in [
        ({"relations": [{"head": 0, "tail": 1, "label": ids["treats"]}]}, "span that is missing"),
        ({"relations": [{"head": 0, "tail": 0, "label": ids["treats"]}]}, "to itself"),
        ({"categories": [ids["treats"]]}, "not a label for a category"),
        ({"categories": [10**9]}, "not this project's"),
        ({"spans": [span | {"label": ids["therapy"]}]}, "not a label for a span"),
        ({"spans": [span | {"attributes": [ids["layer:codes"]]}]}, "not a label for an attribute"),
    ]:
        response = annotator.put(f"sentences/{sentence.pk}/annotation", {"spans": [span]} | body)
        assert (response.status_code, words in response.json()["detail"]) == (400, True)
    assert accepted(sentence) == "open"


def test_a_plain_project_refuses_nesting_and_codes(project, add, annotator):
    (sentence,) = add(TEXT)
    assert (
        "overlaps"
        in annotator.save(sentence, (1, 3, "symptom"), (1, 2, "body_part")).json()["detail"]
    )
    span = {"start": 1, "end": 3, "label": LabelSet(project).ids["symptom"], "codes": ["R51"]}
    assert "does not use codes" in annotator.save(sentence, spans=[span]).json()["detail"]


@pytest.mark.parametrize("version", [{"labels_version": 1}, {}])
def test_an_older_page_or_program_cannot_erase_layers(sentence, annotator, version):
    base = annotator.save_markup(sentence, FULL).json()["save_id"]
    response = annotator.save(sentence, (1, 3, "symptom"), base=base, **version)
    assert response.status_code == 409
    assert "reload the page" in response.json()["detail"]
    assert accepted(sentence) == FULL
    assert revise(annotator, sentence, PLAIN).status_code == 200
    assert accepted(sentence) == PLAIN


def test_layers_that_came_after_an_answer_are_unknown_in_it(project, add, annotator, teammate):
    project.overlap_people, project.overlap_share = 2, 1
    project.save()
    agreeing, differing = add(TEXT, TEXT + "。")
    for each in (agreeing, differing):
        annotator.save_markup(each, PLAIN)
    add_layers(project)
    add(("头痛", Markup([Span(0, 2, "symptom", codes=frozenset({"R51"}))])))
    teammate.save_markup(agreeing, FULL)
    teammate.save_markup(differing, Markup([Span(0, 3, "symptom"), DRUG]))
    assert (accepted(agreeing), accepted(differing)) == (FULL, "disputed")


def test_one_attribute_is_enough_to_dispute(project, sentence, annotator, teammate):
    project.overlap_people, project.overlap_share = 2, 1
    project.save()
    annotator.save_markup(sentence, FULL)
    teammate.save_markup(sentence, with_values("status=possible"))
    assert accepted(sentence) == "disputed"


def test_a_narrowed_schema_does_not_block_a_revision(project, sentence, annotator):
    annotator.save_markup(sentence, FULL)
    project.all_labels.filter(name="treats").update(pairs=[])
    assert revise(annotator, sentence, with_values("status=possible")).status_code == 200
    assert accepted(sentence) == with_values("status=possible")


@pytest.mark.parametrize("name", ["symptom", "status=absent", "treats", "therapy", "layer:codes"])
def test_a_restored_label_gets_back_what_a_later_save_could_not_see(
    project, sentence, annotator, name
):
    annotator.save_markup(sentence, FULL)
    change = delete_label(project.all_labels.get(name=name), by=None)
    settle_label_changes(project, lambda _: None)
    shown = accepted(sentence)
    assert shown != FULL
    revise(annotator, sentence, shown.without({"body_part"}))
    undo_label_change(change, by=None)
    settle_label_changes(project, lambda _: None)
    assert accepted(sentence) == FULL.without({"body_part"})
    own = Annotation.objects.get(sentence=sentence, is_current=True).markup
    assert LabelSet(project).named(own) == FULL.without({"body_part"})


def test_a_fix_of_a_label_keeps_the_other_layers_and_is_undone_alone(
    project, sentence, annotator, manager
):
    annotator.save_markup(sentence, FULL)
    edits = {sentence.pk: [Edit(1, 3, LabelSet(project).ids["disease"])]}
    author = author_of(project, manager.user)
    fix = fix_in_bulk(project, author, "头痛", edits, revision=10**6, details={})
    as_disease = {label: label for label in FULL.labels()} | {"symptom": "disease"}
    assert accepted(sentence) == FULL.map_labels(as_disease)
    revise(annotator, sentence, replace(FULL, categories=frozenset({"diagnosis"})))
    assert accepted(sentence).categories == {"diagnosis"}
    undo_changeset(fix, by=None)
    assert accepted(sentence) == replace(FULL, categories=frozenset({"diagnosis"}))


def test_deleting_a_label_spares_the_layers_of_spans_that_were_relabelled(
    project, sentence, annotator, teammate, manager
):
    project.overlap_people, project.overlap_share = 2, 1
    project.save()
    for person in (annotator, teammate):
        person.save_markup(sentence, FULL)
    edits = {sentence.pk: [Edit(1, 3, LabelSet(project).ids["disease"])]}
    author = author_of(project, manager.user)
    fix_in_bulk(project, author, "头痛", edits, revision=10**6, details={})
    delete_label(project.all_labels.get(name="symptom"), by=None)
    settle_label_changes(project, lambda _: None)
    as_disease = {label: label for label in FULL.labels()} | {"symptom": "disease"}
    assert accepted(sentence) == FULL.map_labels(as_disease)

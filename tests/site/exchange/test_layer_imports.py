"""Imports that bring layers, or that come into a project which has some."""

import json

import pytest
from django.core.management import CommandError, call_command

from annotator.coding.storing import delete_terminologies
from annotator.corpus.models import Sentence
from annotator.corpus.reading import accepted, as_records
from annotator.corpus.spans import markup_to_api
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import add_labels
from annotator.projects.models import Project
from nermodels.layers import ALL_LAYERS, LabelKind, Layer
from nermodels.markup import Markup, Relation
from nermodels.spans import Span
from tests.site.exchange.rows import LAYERED_ROW as ROW
from tests.site.exchange.rows import jsonl, span
from tests.site.layers import FULL, TEXT

FLAT = {"text": TEXT, "spans": [span(1, 3), span(5, 8, "treatment")]}
LAYER_LABELS = {
    "layer:nesting", "layer:codes", "status=present", "status=absent", "status=possible", "severe",
    "treats", "site", "therapy", "diagnosis",
}  # fmt: skip


def treats(tail, text="药治病"):
    spans = [span(0, 1, "treatment"), span(2, 3, tail)]
    return {"text": text, "spans": spans, "relations": [{"head": 0, "tail": 1, "label": "treats"}]}


def labels_of(project):
    project.refresh_from_db()
    return LabelSet(project)


def records(project):
    return list(as_records(project, accepted(project)))


def markups(project):
    return [record.markup for record in records(project)]


def fits(project, kind, name):
    labels = labels_of(project)
    label = labels.by_id[labels.ids_by_kind[kind][name]]
    if kind == "relation":
        return {(labels.names[a], labels.names[b]) for a, b in labels.pairs(label)}
    return {labels.names[pk] for pk in labels.applies_to(label)}


def notes(done):
    return {note["kind"]: note["count"] for note in done["summary"]["notes"]}


@pytest.fixture
def bring(upload):
    def bring_(*rows, name="a.jsonl", **choices):
        done = upload({name: jsonl(*rows)}, **{"create_labels": True} | choices)
        assert done["state"] in ("imported", "checked"), done["job"]["error"]
        return done

    return bring_


@pytest.fixture
def undo(manager, run_jobs):
    def undo_(done):
        assert manager.post(f"imports/{done['id']}/undo").status_code == 202
        run_jobs()

    return undo_


def test_a_preview_tells_of_the_layers_that_an_import_then_turns_on(project, bring):
    plain = [{"text": f"咳{n}", "spans": [span(0, 1)]} for n in range(9)]
    summary = bring(*plain, ROW, preview=True)["summary"]
    assert [(row["layer"], row["count"], row["is_new"]) for row in summary["layers"]] == [
        (layer, 1, True) for layer in Layer
    ]
    assert [(row["kind"], row["name"]) for row in summary["layer_labels"]] == [
        ("attribute", "status=absent"), ("relation", "treats"), ("category", "therapy"),
    ]  # fmt: skip
    sample = summary["samples"][0]
    assert (sample["relations"], sample["categories"]) == (ROW["relations"], ["therapy"])
    assert sample["spans"][1] == span(1, 3) | {"attributes": ["status=absent"], "codes": ["R51"]}
    assert not labels_of(project).layers

    bring(ROW)
    assert (labels_of(project).layers, markups(project)) == (ALL_LAYERS, [FULL])
    assert fits(project, "relation", "treats") == {("treatment", "symptom")}
    assert fits(project, "attribute", "status=absent") == {"symptom"}
    assert fits(project, "codes", "layer:codes") == {"symptom"}
    assert not (project.several_categories or records(project)[0].unknown_labels)


def test_a_layer_or_a_value_that_the_project_lacks_stops_the_import(project, upload, bring):
    error = upload({"a.jsonl": jsonl(treats("disease"))})["job"]["error"]
    assert "a.jsonl, line 1: This record has relations, which the project does not use" in error
    bring(ROW)
    other = {"text": "咳", "spans": [span(0, 1) | {"attributes": {"status": "past"}}]}
    error = upload({"b.jsonl": jsonl(other)})["job"]["error"]
    assert "The attribute “status=past” is unknown. The project has: status=absent." in error
    assert markups(project) == [FULL]


def test_a_layer_can_be_left_out(project, bring):
    done = bring(ROW, layers=["attributes", "categories"])
    assert labels_of(project).layers == {Layer.ATTRIBUTES, Layer.CATEGORIES}
    assert markups(project) == [FULL.flat(keep={Layer.ATTRIBUTES, Layer.CATEGORIES})]
    left_out = {
        row["layer"]: row["count"] for row in done["summary"]["layers"] if row["is_left_out"]
    }
    assert left_out == {"nesting": 1, "codes": 1, "relations": 1}


def test_a_dropped_span_takes_its_marks_and_their_labels_along(project, bring):
    done = bring(ROW, labels={"symptom": ""})
    assert labels_of(project).layers == {Layer.CATEGORIES}
    assert notes(done) == dict.fromkeys(
        ["label_dropped", "attributes_left_out", "codes_left_out", "relations_left_out"], 1
    )


def test_two_labels_mapped_to_one_leave_no_relation_from_a_span_to_itself(project, bring):
    spans, relation = [span(0, 1, "A"), span(0, 1, "B")], {"head": 0, "tail": 1, "label": "is"}
    row = {"text": "咳", "spans": spans, "relations": [relation]}
    done = bring(row, labels={"A": "symptom", "B": "symptom"})
    assert markups(project) == [Markup([Span(0, 1, "symptom")])]
    assert (notes(done), labels_of(project).layers) == ({"relations_left_out": 1}, set())


def test_one_name_in_several_kinds_is_mapped_for_each_by_itself(project, bring):
    row = treats("treats") | {"categories": ["treats", "symptom"]}
    done = bring(row, labels_by_kind={"relation": {"treats": "cures"}, "category": {"symptom": ""}})
    spans = [Span(0, 1, "treatment"), Span(2, 3, "treats")]
    assert markups(project) == [Markup(spans, [Relation(0, 1, "cures")], frozenset({"treats"}))]
    assert notes(done) == {"layer_label_dropped": 1}


def test_a_value_follows_its_attribute_and_joins_the_projects_choice(project, bring):
    value = {"kind": "attribute", "applies_to": ["disease"]}
    add_labels(project, [value | {"name": "grade=1", "name_zh": "分级=一级"}])
    given = [{"Grade": "1"}, {"分级": "一级"}, {"G": "-1"}]
    rows = [
        {"text": f"癌{n}", "spans": [span(0, 1) | {"attributes": a}]} for n, a in enumerate(given)
    ]
    bring(*rows, labels={"G": "grade"})
    assert [set(m.spans[0].attributes) for m in markups(project)] == [
        {"grade=1"}, {"grade=1"}, {"grade=-1"},
    ]  # fmt: skip
    assert labels_of(project).of_kind[LabelKind.ATTRIBUTE][1].name_zh == "分级=-1"
    for name in ("grade=1", "grade=-1"):
        assert fits(project, "attribute", name) == {"disease", "symptom"}


def test_a_preview_refuses_a_flag_that_is_named_like_a_choice(layered, upload):
    row = {"text": "咳", "spans": [span(0, 1) | {"attributes": {"status": True}}]}
    error = upload({"a.jsonl": jsonl(row)}, preview=True)["job"]["error"]
    assert "a.jsonl, line 1: “status” cannot be both a flag and a choice" in error


def test_work_from_before_a_widening_does_not_deny_what_it_allows(layered, bring):
    row = treats("body_part")
    bring(treats("disease", "药治癌"), row | {"relations": []})
    assert bring(row, name="b.jsonl")["summary"]["counts"]["differing"] == 0
    assert len(markups(layered)[1].relations) == 1


def test_spans_get_their_keys_first_and_yeddas_keys_displace_any(project, upload, bring):
    bring({"text": "咳", "categories": ["kind"]}, {"text": "痛", "spans": [span(0, 1, "knee")]})
    labels = labels_of(project)
    assert (labels.active[-1].key, labels.of_kind[LabelKind.CATEGORY][0].key) == ("k", "i")
    upload({"a.config": '{"i": "knee"}', "a.ann": "[@膝#knee*]"})
    keys = {label.name: label.key for label in labels_of(project).by_id.values()}
    assert (keys["knee"], keys["kind"]) == ("i", "n")


def test_later_imports_widen_the_schema_and_each_undo_narrows_it(project, bring, undo):
    first = bring(treats("disease"), {"text": "问", "categories": ["a"]})
    second = bring(treats("symptom", "药治咳"), {"text": "答", "categories": ["a", "b"]})
    assert [row["use"] for row in second["summary"]["misfits"]] == [
        "Several categories for one sentence", "treats (Treatment → Symptom)",
    ]  # fmt: skip
    assert len(fits(project, "relation", "treats")) == 2
    assert project.several_categories
    third = bring(treats("body_part", "药治头"), {"text": "又", "categories": ["a"]})
    undo(first)
    assert {tail for _, tail in fits(project, "relation", "treats")} == {"symptom", "body_part"}
    undo(second)
    assert fits(project, "relation", "treats") == {("treatment", "body_part")}
    assert not project.several_categories
    undo(third)
    assert not labels_of(project).layers


@pytest.mark.parametrize("choices", [{"keep_schema": True}, {"create_labels": False}])
def test_marks_outside_a_schema_that_is_kept_are_imported_and_listed(layered, bring, choices):
    before = fits(layered, "relation", "treats")
    done = bring(treats("body_part"), **choices)
    assert done["summary"]["misfits"] == [{"use": "treats (Treatment → Body part)", "count": 1}]
    assert (fits(layered, "relation", "treats"), len(markups(layered)[0].relations)) == (before, 1)


@pytest.mark.parametrize("is_late", [False, True])
def test_what_people_use_stays_or_comes_back(
    project, add, bring, undo, manager, annotator, is_late, django_capture_on_commit_callbacks
):
    (sentence,) = add(TEXT)
    bring(treats("disease") | {"categories": ["other"]})
    done = bring(ROW | {"text": TEXT + "。", "categories": ["therapy", "other"]})
    markup = Markup(FULL.spans, FULL.relations, frozenset({"therapy", "other"}))
    markup = markup.flat(keep=ALL_LAYERS - {Layer.CODES})
    body = markup_to_api(labels_of(project).stored(markup))
    body["labels_version"] = project.labels_version
    if is_late:
        assert len(manager.get(f"imports/{done['id']}/undo").json()["layer_labels"]) == 4
        undo(done)
        assert labels_of(project).layers == {Layer.RELATIONS, Layer.CATEGORIES}
    with django_capture_on_commit_callbacks(execute=True):
        assert annotator.save(sentence, **body).status_code == 200
    if not is_late:
        undo(done)
    assert (labels_of(project).layers, markups(project)[0]) == (ALL_LAYERS - {Layer.CODES}, markup)
    assert ("treatment", "symptom") in fits(project, "relation", "treats")
    assert project.several_categories


def test_a_flat_file_says_nothing_of_the_layers(layered, bring):
    done = bring(FLAT)
    assert done["summary"]["unknown_layers"] == list(Layer)
    bring(FLAT | {"text": TEXT + "！"}, complete=True)
    assert [record.unknown_labels for record in records(layered)] == [LAYER_LABELS, set()]


def test_a_file_speaks_only_of_its_own_layers_attributes_and_format(layered, upload, annotator):
    row = treats("disease")
    row["spans"][1]["attributes"] = {"status": "absent"}
    files = {"a.jsonl": jsonl(row), "b.jsonl": jsonl(FLAT), "c.ann": "[@咳#symptom*]"}
    upload(files | {"d.txt": "发热"})
    summary = upload({"a.jsonl": files["a.jsonl"]}, preview=True)["summary"]
    assert summary["unknown_layers"] == ["codes", "categories"]
    assert summary["unknown_attributes"] == "severe"
    annotator.save(annotator.next()[0]["id"])
    unknown = {"layer:codes", "severe", "therapy", "diagnosis"}
    assert [r.unknown_labels for r in records(layered)] == [unknown, unknown, LAYER_LABELS, set()]


def test_like_imports_share_one_version_of_the_labels(project, bring):
    bring(ROW)
    bring(FLAT | {"text": TEXT + "1"})
    version = labels_of(project) and project.labels_version
    bring(FLAT | {"text": TEXT + "2"})
    project.refresh_from_db()
    assert project.labels_version == version


def test_files_of_one_layer_each_add_up(project, bring, undo):
    flat = bring(FLAT, {"text": "你好", "spans": []})
    rows = [{"text": TEXT, "categories": ["therapy"]}, {"text": "你好", "categories": ["other"]}]
    categories = bring(*rows, name="b.jsonl")["summary"]
    assert (categories["counts"]["differing"], categories["unknown_layers"]) == (0, ["spans"])
    whole = bring(ROW, {"text": "你好", "spans": [], "categories": ["other"]}, name="c.jsonl")
    assert whole["summary"]["counts"]["differing"] == 0
    assert markups(project) == [FULL, Markup(categories=frozenset({"other"}))]
    undo(whole), undo(flat)
    assert set(labels_of(project).ids) <= records(project)[0].unknown_labels


def test_a_repeated_record_tells_that_its_sentence_has_none_of_a_new_layer(project, bring):
    empty = {"text": "你好", "spans": []}
    bring(empty)
    bring(empty, treats("disease"), name="b.jsonl")
    assert [record.unknown_labels for record in records(project)] == [set(), set()]


def test_a_difference_in_any_layer_goes_to_a_reviewer(project, bring):
    bring(ROW)
    assert bring(ROW)["summary"]["counts"]["known"] == 1
    assert bring(ROW | {"categories": ["other"], "relations": []}, treats("disease"))["summary"][
        "counts"
    ]["differing"]
    assert Sentence.objects.get(text=TEXT).state == "disputed"


def test_one_files_copies_of_a_text_are_kept_though_their_layers_differ(project, bring):
    codes = [["R05"], ["R51"], ["R05"]]
    rows = [{"text": "咳", "spans": [span(0, 1) | {"codes": each}]} for each in codes]
    bring(*rows)
    assert bring(*rows)["summary"]["counts"]["known"] == 3
    assert [sorted(markup.spans[0].codes) for markup in markups(project)] == codes


def test_a_flat_revision_keeps_what_its_file_cannot_say(project, bring):
    bring(ROW, annotator="王")
    bring(FLAT | {"spans": [*FLAT["spans"], span(4, 5, "treatment")]}, annotator="王")
    assert markups(project) == [FULL.with_spans([*FULL.spans, Span(4, 5, "treatment")])]


@pytest.mark.parametrize(
    ("marks", "sentences"),
    [
        ({"relations": [{"head": 0, "tail": 1, "label": "r"}]}, 2),
        ({"relations": [{"head": 0, "tail": 2, "label": "r"}]}, 3),
        ({"categories": ["c"]}, 3),
    ],
)
def test_a_record_is_divided_among_known_sentences_only_if_nothing_is_lost(
    project, upload, bring, marks, sentences
):
    upload({"a.txt": "头痛。发热。"})
    bring({"text": "头痛。发热。", "spans": [span(0, 1), span(0, 2), span(3, 5)], **marks})
    assert Sentence.objects.count() == sentences
    assert sum(len(markup.facts()) for markup in markups(project)) == 4


def test_suggestions_are_flat_and_the_rest_is_reported(project, bring):
    done = bring(ROW, mode="suggestions")
    assert (done["summary"]["counts"]["suggested"], labels_of(project).layers) == (1, set())
    assert [row["count"] for row in done["summary"]["layers"] if row["is_left_out"]] == [1] * 5


def test_codes_outside_the_terminology_are_kept_and_reported(layered, bring):
    row = {"text": "咳", "spans": [span(0, 1) | {"codes": ["R05", "X99"]}]}
    (note,) = bring(row, preview=True)["summary"]["notes"]
    assert (note["count"], note["places"]) == (1, "a.jsonl, line 1: X99")
    delete_terminologies(layered)
    assert notes(bring(row)) == {}
    assert markups(layered)[0].spans[0].codes == {"R05", "X99"}


def test_a_brat_configuration_gives_the_schema(project, upload):
    conf = (
        "[entities]\nDrug\nSign\nUnused\n[relations]\nCures Arg1:Drug, Arg2:Sign|Unused\n"
        "[events]\n[attributes]\nLevel Arg:Sign, Value:low|high\n"
    )
    files = {"d/a.txt": "咳", "d/a.ann": "T1\tSign 0 1\t咳\n", "d/annotation.conf": conf}
    assert upload(files, create_labels=True)["state"] == "imported"
    assert list(labels_of(project).ids)[-3:] == ["Drug", "Sign", "Unused"]
    assert fits(project, "relation", "Cures") == {("Drug", "Sign"), ("Drug", "Unused")}
    assert fits(project, "attribute", "Level=high") == {"Sign"}
    assert not records(project)[0].unknown_labels


def test_the_command_maps_each_kind_and_says_what_it_turns_on(db, tmp_path, capsys):
    (path := tmp_path / "a.jsonl").write_text(json.dumps(ROW), encoding="utf-8")
    mapping = "--map-kind", "attribute", "status=absent", "negated", "--map", "treats=cures"
    call_command("import", "新", path, "--create", "--layers", "attributes,relations", *mapping)
    out = capsys.readouterr().out
    assert "  layer nesting: left out (1)\n  layer attributes: turned on (1)\n" in out
    (markup,) = markups(Project.objects.get())
    assert markup.labels() == {"symptom", "treatment", "negated", "cures"}
    with pytest.raises(CommandError, match="none of span, attribute"):
        call_command("import", "新", path, "--map-kind", "code", "a", "b")

"""Exports, releases and data cards of projects that have layers."""

import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from annotator.exchange.models import Release
from annotator.projects.actions import create_project
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import add_labels, raise_labels_version, retire_label
from nermodels.formats import WRITERS, read_records
from nermodels.layers import ALL_LAYERS, LabelKind, Layer
from nermodels.markup import Markup
from tests.site.conftest import Person
from tests.site.exchange.rows import jsonl
from tests.site.layers import DRUG, FULL, HEAD, HEADACHE, TEXT, add_layers

CORPORA = ["diakg", "dialogue-findings", "procedure-codes", "question-intents"]


@pytest.fixture
def read_back(fetch, tmp_path):
    def read_back_(format="jsonl", **query):
        path = tmp_path / f"out.{WRITERS[format].extension}"
        path.write_bytes(fetch("export", format=format, **query))
        return list(read_records(path))

    return read_back_


def summary(manager, **query):
    found = manager.get("export/summary", query).json()
    return found | {"notes": {note["kind"]: note["count"] for note in found["notes"]}}


def without_ids(lines):
    """The site gives each record an id, and metadata of its own."""
    rows = [json.loads(line) for line in lines.splitlines()]
    return [
        {key: value for key, value in row.items() if key not in ("id", "meta")}
        | {"role": row.get("meta", {}).get("role") or ""}
        for row in rows
    ]


@pytest.mark.parametrize("corpus", CORPORA)
def test_a_public_corpus_comes_out_as_it_went_in(shared, admin, run_jobs, tmp_path, corpus):
    path = shared / f"corpora/{corpus}/dev.jsonl"
    call_command("import", "by command", path, "--create")
    call_command("export", "by command", "--to", "jsonl", "-o", tmp_path / "out")
    assert without_ids((tmp_path / "out").read_bytes()) == without_ids(path.read_bytes())

    client = Person(create_project("by API"), admin.user)
    file = SimpleUploadedFile(path.name, path.read_bytes())
    client.post("imports", {"files": file, "choices": '{"create_labels": true}'}, "multipart")
    run_jobs()
    exported = b"".join(client.get("export").streaming_content)
    assert without_ids(exported) == without_ids(path.read_bytes())


@pytest.mark.parametrize("format", [name for name, each in WRITERS.items() if each.reads_back])
def test_each_format_gets_the_layers_that_it_holds(layered, add, manager, read_back, format):
    add((TEXT, FULL))
    holds = WRITERS[format].holds
    assert [record.markup for record in read_back(format)] == [FULL.flat(keep=holds)]
    lost = {f"{layer}_unwritten".replace("nesting", "nested"): 1 for layer in ALL_LAYERS - holds}
    assert summary(manager, format=format)["notes"] == lost


def test_the_command_says_what_the_format_leaves_out(layered, add, capsys):
    add((TEXT, FULL))
    call_command("export", layered.name, "--to", "bio")
    assert "Relations that this format cannot hold, left out; JSONL holds them: 1" in (
        capsys.readouterr().err
    )


def test_chosen_labels_keep_their_marks_and_free_inner_spans(layered, add, read_back):
    add((TEXT, FULL))
    assert read_back(labels=["symptom", "treatment"])[0].markup == FULL.with_spans([HEADACHE, DRUG])
    assert read_back(labels=["symptom"])[0].markup == FULL.with_spans([HEADACHE])
    assert read_back("bio", labels=["body_part"])[0].markup == Markup([HEAD])


def test_a_later_layer_counts_only_in_a_format_that_holds_it(project, add, manager, read_back):
    add((TEXT, FULL.flat()))
    add_layers(project, "relation")
    add_labels(project, [{"kind": "category", "name": "symptom"}])
    assert [summary(manager, format=f)["before_a_label"] for f in ("bio", "jsonl")] == [0, 1]
    assert read_back("bio")[0].markup == FULL.flat()
    assert read_back()[0].unknown_labels == {"treats", "site", "category:symptom"}


def test_sentences_with_only_categories_are_not_written_as_having_no_entity(
    project, add, upload, manager, read_back
):
    add((TEXT, FULL.flat()))
    upload({"a.jsonl": jsonl({"text": "头痛怎么办", "categories": ["a"]})}, create_labels=True)
    assert (len(read_back("bio")), len(read_back())) == (1, 2)
    assert summary(manager, format="bio").items() >= {"records": 1, "unlabelled": 1}.items()


def test_triples_are_offered_only_where_relations_are_on(project, add, manager, fetch):
    def offered():
        return {each["name"] for each in manager.get("export/options").json()["formats"]}

    assert set(WRITERS) - offered() == {"relations", "relations-csv"}
    assert "does not use them" in manager.get("export", {"format": "relations"}).json()["detail"]
    add_layers(project)
    add((TEXT, FULL))
    assert offered() == set(WRITERS)
    row = fetch("export", format="relations-csv").decode().splitlines()[1]
    assert row.replace('"', "").startswith("布洛芬,treatment,treats,头痛,symptom")


def test_brat_gets_the_projects_schema(layered, add, fetch):
    add((TEXT, FULL))
    with zipfile.ZipFile(io.BytesIO(fetch("export", format="brat"))) as files:
        conf = files.read("annotation.conf").decode()
    assert "possible" in conf
    assert "Arg1:body_part" in conf


def test_each_persons_layers_are_exported_as_the_labels_read_now(
    layered, add, annotator, read_back
):
    (sentence,) = add(TEXT)
    annotator.save_markup(sentence, FULL)
    assert read_back(per_annotator=True)[0].markup == FULL
    retire_label(LabelSet(layered).of_kind[LabelKind.CODES][0], raise_labels_version(layered))
    assert read_back(per_annotator=True)[0].markup == FULL.flat(keep=ALL_LAYERS - {Layer.CODES})


def test_a_data_card_covers_the_layers_that_its_files_hold(
    layered, add, manager, annotator, teammate, run_jobs, fetch
):
    def release(format):
        manager.post("releases", {"name": format, "format": format})
        run_jobs()
        made = Release.objects.get(name=format)
        with zipfile.ZipFile(io.BytesIO(fetch(f"releases/{made.pk}"))) as files:
            return made.card, files.read("data-card.md").decode()

    (sentence,) = add(TEXT)
    for person in (annotator, teammate):
        person.save_markup(sentence, FULL)
    card, page = release("jsonl")
    assert [tuple(row.values()) for row in card["layers"]] == [(layer, 1, 1) for layer in Layer]
    assert [(row["layer"], row["f1"]) for row in card["layer_agreement"]] == [
        (layer, 1) for layer in list(Layer)[1:]
    ]
    assert "| treats | treats | 1 | treatment → disease, treatment → symptom |" in page
    assert "| status=present | status=present (默认 default) | 0 | disease, symptom |" in page
    assert f"| 术语集 Terminology | {card['terminology']['name']} |" in page

    card, page = release("bio")
    assert (card["spans"], card["layers"], card["layer_agreement"]) == (2, [], [])
    assert "Relations that this format cannot hold" in page


def test_a_card_from_before_layers_is_still_listed(project, manager):
    card = {"format": 2, "selection": {"format": "bio"}, "sentences": 1, "spans": 2}
    Release.objects.create(project=project, name="v1", size=0, card=card, sentence_ids=[])
    assert manager.get("releases").json()[0]["card"] == card

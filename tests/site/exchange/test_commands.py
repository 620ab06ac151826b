import json

import pytest
from django.core.management import call_command

from annotator.corpus.models import Sentence
from annotator.exchange.models import Upload
from annotator.projects.models import Project
from nermodels.formats import read_records
from nermodels.messages import UserError

pytestmark = pytest.mark.django_db


def test_a_brat_file_brings_its_text_and_comes_out_the_same(tmp_path, capsys):
    (tmp_path / "a.txt").write_bytes("头痛\n三天".encode())
    marks = "T1\tS 0 2\t头痛\nA1\tNegated T1\n#1\tAnnotatorNotes T1\t?\n"
    (tmp_path / "a.ann").write_bytes(marks.encode())
    call_command("import", "新", tmp_path / "a.ann", "--create", "--map", "S=症状")
    out, err = capsys.readouterr()
    assert "Imported 1 sentences in 1 documents" in out
    assert "a.ann, line 3" in err
    call_command("export", "新", "--to", "jsonl")
    row = json.loads(capsys.readouterr().out)
    span = {"start": 0, "end": 2, "label": "症状", "attributes": {"Negated": True}}
    assert (row["text"], row["spans"]) == ("头痛\n三天", [span])


def test_an_import_tells_of_its_keys_and_of_what_it_leaves_to_a_reviewer(tmp_path, capsys):
    files = {"a.config": '{"y": "S"}', "甲.ann": "[@头痛#S*]", "乙.ann": "[@头#S*]痛"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content.encode())
    call_command("import", "新", *(tmp_path / name for name in files), "--create")
    out, err = capsys.readouterr()
    assert "  key s: S  Not y, which confirms a suggestion.\n" in out
    assert "not accepted until a reviewer decides: 1\n" in err


def test_a_refused_import_and_a_preview_leave_no_project_and_no_file(tmp_path, settings):
    (path := tmp_path / "a").write_bytes(b'{"text": "a"}\n{')
    with pytest.raises(UserError, match="a, line 2"):
        call_command("import", "新", path, "--create")
    call_command("import", "新", path, "--create", "--preview", "--skip-faulty")
    assert (Project.objects.count(), Upload.objects.count()) == (0, 0)
    assert not [file for file in settings.MEDIA_ROOT.rglob("*") if file.is_file()]


def test_a_public_corpus_keeps_its_splits_and_exports_unchanged(shared, tmp_path):
    files = [shared / f"corpora/cmedqaner/{name}.txt" for name in ("train", "dev", "test")]
    call_command("import", "问答", *files, "--create")
    sizes = [Sentence.objects.filter(split=name).count() for name in ("train", "dev", "test")]
    assert sizes == [1673, 175, 215]
    call_command("export", "问答", "--to", "bio", "-o", tmp_path / "out")
    assert list(read_records(tmp_path / "out")) == list(read_records(*files))

"""The readers' refusals, and the choices that answer them, as the site passes them on."""

from annotator.corpus.models import Document, Sentence


def texts(project):
    return list(Sentence.objects.of(project).order_by("pk").values_list("text", flat=True))


def test_one_file_that_looks_labelled_stops_the_upload(project, upload):
    files = {"imcs/input.seq.char": "头 痛 了\n", "imcs/output.seq.bio": "B-symptom I-symptom O\n"}
    assert upload(files, skip_faulty=True)["state"] == "stopped"
    assert texts(project) == []
    assert upload(files, as_plain_text=True)["state"] == "imported"


def test_a_column_of_tags_and_a_way_of_counting(upload, exported):
    files = {
        "a.txt": "痛\tB-symptom\tO\n药\tO\tB-treatment\n",
        "b.jsonl": '{"text": "😭头痛了", "label": [[2, 3, "symptom"]]}',
    }
    upload(files, tag_column=2, code_points=True)
    assert exported() == [("痛药", [("痛", "symptom")]), ("😭头痛了", [("痛", "symptom")])]


def test_a_tag_files_documents_are_kept(project, upload):
    upload({"a.conll": "-DOCSTART- O\n\n痛 B-symptom\n\n好 O\n\n-DOCSTART- O\n\n热 B-symptom\n"})
    assert (len(texts(project)), Document.objects.filter(project=project).count()) == (3, 2)


def test_the_preview_says_what_a_misquoted_span_costs(upload, exported):
    files = {
        "a.txt": "头痛服布洛芬片",
        "a.ann": "T1\tsymptom 0 2\t头痛\nT2\tsymptom 3 7\t布洛芬丸\n",
    }
    notes = upload(files, preview=True)["summary"]["notes"]
    (note,) = (note for note in notes if note["kind"] == "misquoted")
    assert "not labelled, with its other spans as suggestions" in note["what"]
    assert "“Leave out faulty records”" in note["what"]
    assert "a.ann, line 2" in note["places"]
    upload(files, skip_faulty=True)
    assert exported() == [("头痛服布洛芬片", [("头痛", "symptom")])]

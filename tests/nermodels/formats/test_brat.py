import io
import re
import zipfile

import pytest

from nermodels.formats import write_records
from nermodels.markup import Markup
from nermodels.messages import UserError
from nermodels.records import Record
from nermodels.spans import Span

TEXT = "高血\n压与左、右肺炎\n头痛"
ANNOTATIONS = (
    "T1\tDisease 0 2;3 4\t高血 压\nT2\tDisease 5 6;8 10\t左 肺炎\nT3\tSymptom 11 13\t头痛\n"
    "R1\tCauses Arg1:T1 Arg2:T3\nA1\tNegated T3\n"
)
ENTITIES = [[("高血\n压", "Disease"), ("头痛", "Symptom")]]


def save(folder, text=TEXT, annotations=ANNOTATIONS):
    (folder / "a.txt").write_bytes(text.encode())
    (folder / "a.ann").write_bytes(annotations.encode())
    return folder


@pytest.mark.parametrize("names", [["a.ann"], ["a.txt", "a.ann"], ["."]])
def test_a_pair_is_one_record_and_what_is_left_out_is_located(tmp_path, read_path, names):
    result = read_path(*(save(tmp_path) / name for name in names))
    assert (result.texts, result.entities) == ([TEXT], ENTITIES)
    assert result.notes == {"JOINED": (1, [1]), "DISCONTINUOUS": (1, [2])}
    assert result.records[0].markup.layers() == {"attributes", "relations"}


@pytest.mark.parametrize(
    "annotations", [ANNOTATIONS, "T1\tDisease 0 2;4 5\t高血 压\r\nT3\tSymptom 13 15\t头痛\r\n"]
)
def test_crlf_whether_or_not_the_offsets_count_it(tmp_path, read_path, annotations):
    result = read_path(save(tmp_path, TEXT.replace("\n", "\r\n"), annotations))
    assert (result.texts, result.entities) == ([TEXT], ENTITIES)


def test_a_span_that_ends_a_crlf_line_keeps_its_last_character(tmp_path, read_path):
    annotations = "T1\tSymptom 1 3\t发热\nT2\tSymptom 5 7\t咳嗽\n"
    (record,) = read_path(save(tmp_path, "无发热\r\n咳嗽\r\n", annotations)).records
    assert [record.text[span.start : span.end] for span in record.spans] == ["发热", "咳嗽"]


def test_extensions_in_capitals(tmp_path, read_path):
    for path in list(save(tmp_path).iterdir()):
        path.rename(path.with_suffix(path.suffix.upper()))
    assert read_path(tmp_path).entities == ENTITIES


def test_an_empty_ann_is_not_labelled(tmp_path, read_path):
    assert read_path(save(tmp_path, annotations="")).entities == [None]


def test_annotations_of_another_text_are_refused(tmp_path, read_path):
    with pytest.raises(UserError, match=r"a\.ann, line 1: The span 0–2 does not cover"):
        read_path(save(tmp_path, annotations="T1\tS 0 2\t头痛\nT2\tS 4 6\t发热\n"))


@pytest.mark.parametrize("wrong", ["3 7\t布洛芬丸", "3 70\t布洛芬片"])
def test_one_wrong_span_costs_neither_the_folder_nor_its_document(tmp_path, read_path, wrong):
    save(tmp_path, "头痛服布洛芬片", f"T1\tS 0 2\t头痛\nT2\tD {wrong}\n")
    careful = read_path(tmp_path)
    assert (careful.entities, careful.notes) == ([None], {"MISQUOTED": (1, [2])})
    assert [each.span for each in careful.records[0].suggestions] == [Span(0, 2, "S")]
    chosen = read_path(tmp_path, skip_faulty=True)
    assert (chosen.entities, chosen.notes) == ([[("头痛", "S")]], {"FAULTY": (1, [2])})


def test_a_document_that_lost_its_only_span_is_not_taken_to_have_none(tmp_path, read_path):
    save(tmp_path, annotations="T1\tS 0 2\t头痛\n")
    assert read_path(tmp_path, skip_faulty=True).entities == [None]


def test_labels_are_written_as_types_that_brat_can_configure(read):
    labels = ["症状", "药物", "Body Part", "PER.NAM", "_x0041_", "Drug", "𤸷"]
    record = Record("痛" * 7, Markup([Span(at, at + 1, label) for at, label in enumerate(labels)]))
    write_records([record], stream := io.BytesIO(), "brat")
    with zipfile.ZipFile(stream) as archive:
        types = archive.read("annotation.conf").decode().splitlines()[1:8]
        shown = archive.read("visual.conf").decode().splitlines()[1:8]
        used = [line.split()[1] for line in archive.read("000001.ann").decode().splitlines()]
    assert all(re.fullmatch("[a-zA-Z0-9_-]+", name) for name in types)  # brat's own rule
    assert used == types
    assert shown == [f"{name} | {label}" for name, label in zip(types, labels, strict=True)]
    assert read(stream.getvalue()).records[0].spans == record.spans


def test_a_missing_text_is_named(refusal):
    assert "need their text, lonely.txt" in refusal(ANNOTATIONS, "lonely.ann")

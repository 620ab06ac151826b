import pytest

from nermodels.messages import UserError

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
    assert result.notes == {
        "JOINED": (1, [1]),
        "DISCONTINUOUS": (1, [2]),
        "RELATION": (1, [4]),
        "OTHER_ANNOTATION": (1, [5]),
    }


@pytest.mark.parametrize(
    "annotations", [ANNOTATIONS, "T1\tDisease 0 2;4 5\t高血 压\r\nT3\tSymptom 13 15\t头痛\r\n"]
)
def test_crlf_whether_or_not_the_offsets_count_it(tmp_path, read_path, annotations):
    result = read_path(save(tmp_path, TEXT.replace("\n", "\r\n"), annotations))
    assert (result.texts, result.entities) == ([TEXT], ENTITIES)


def test_an_empty_ann_is_not_labelled(tmp_path, read_path):
    assert read_path(save(tmp_path, annotations="")).entities == [None]


def test_annotations_of_another_text_are_refused(tmp_path, read_path):
    with pytest.raises(UserError, match=r"a\.ann, line 1: The span 0–2 does not cover"):
        read_path(save(tmp_path, annotations="T1\tSymptom 0 2\t头痛\n"))


def test_a_missing_text_is_named(refusal):
    assert "need their text, lonely.txt" in refusal(ANNOTATIONS, "lonely.ann")

import pytest

from nermodels.markup import Markup
from nermodels.messages import UserError
from nermodels.records import Record
from nermodels.splits import folds, parse_ratio, split


def corpus(documents=200, closing=None):
    return [
        Record(text, Markup(), meta={"document": n} | ({"split": "test"} if n % 10 == 0 else {}))
        for n in range(documents)
        for text in (f"问{n}", closing or f"答{n}")
    ]


def assert_no_leak(records, parts):
    for key in (lambda record: record.text, lambda record: record.meta["document"]):
        sets = [{key(records[index]) for index in part} for part in parts[:3]]
        assert len(set.union(*sets)) == sum(map(len, sets))
    assert sorted(index for part in parts for index in part) == list(range(len(records)))


def test_the_papers_ratio_is_train_test_dev_and_test_takes_the_held_out_first():
    records = corpus()
    parts = split(records, parse_ratio("7:2:1"))
    assert [len(part) for part in parts] == [280, 40, 80, 0]
    assert {i for i, record in enumerate(records) if "split" in record.meta} < set(parts.test)
    assert_no_leak(records, parts)


def test_the_seed_decides():
    first, again, other = (split(corpus(), (6, 2, 2), seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_documents_that_share_a_text_stay_together():
    records = corpus() + [
        Record(f"问 {n}", Markup(), meta={"document": f"b{n}"}) for n in range(200)
    ]
    assert split(records, (6, 2, 2)).left_out == []


def test_a_text_in_every_document_neither_leaks_nor_spoils_the_ratio():
    records = corpus(closing="谢谢。")
    parts = split(records, (6, 2, 2))
    assert_no_leak(records, parts)
    assert abs(len(parts.train) - 240) <= 10
    assert {records[index].text for index in parts.left_out} == {"谢谢。"}


def test_each_record_is_tested_in_exactly_one_fold():
    records = corpus()
    parts = list(folds(records, 10))
    assert sorted(index for each in parts for index in each.test) == list(range(400))
    for each in parts:
        assert_no_leak(records, each)


def test_a_tiny_corpus_fills_every_part_or_is_refused():
    assert [len(part) for part in split(corpus(3), (7, 1, 2))] == [2, 2, 2, 0]
    with pytest.raises(UserError, match="at least 10 different documents"):
        folds(corpus(3), 10)


@pytest.mark.parametrize("text", ["", "7", "0:1:1", "7:-2:1", "a:b", "nan:1", "1:1:1:1"])
def test_a_bad_ratio(text):
    with pytest.raises(UserError, match="such as 7:2:1"):
        parse_ratio(text)

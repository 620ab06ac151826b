import pytest
from hypothesis import given
from hypothesis import strategies as st

from nermodels.terminology.concepts import Concept
from nermodels.terminology.index import Match, TerminologyIndex, fold

CONCEPTS = [
    Concept("G44.2", "紧张型头痛"),
    Concept("G43.9", "偏头痛"),
    Concept("R51.1", "头痛伴发热"),
    Concept("R51", "头痛", ("头疼", "Headache")),
    Concept("R50.9", "发热", ("发烧",)),
    Concept("N30.9", "膀胱炎"),
    Concept("G70.0", "重症肌无力"),
    Concept("N30.0", "重复肾"),
    Concept("87.03", "头部ＣＴ（平扫）"),
    Concept("E11.9", "Ⅱ型糖尿病"),
    Concept("A01.0+K77.0*", "伤寒性肝炎"),
    Concept("X1", "𠮷田肉瘤"),
]


@pytest.fixture(scope="module")
def index():
    return TerminologyIndex.from_bytes(TerminologyIndex.build(CONCEPTS).to_bytes())


@pytest.mark.parametrize(
    ("query", "codes"),
    [
        ("头痛", "R51 R51.1 G43.9 G44.2"),  # whole, then the start, then the shorter
        ("tt", "R51 R51.1 G43.9 G44.2"),
        ("ＴＴ", "R51 R51.1 G43.9 G44.2"),
        ("张型", "G44.2"),
        ("r51", "R51 R51.1"),
        ("r509", "R50.9"),
        ("0.9", "R50.9 N30.9"),
        ("k77.0*", "A01.0+K77.0*"),
        ("pgy", "N30.9"),  # 膀 is first read bǎng
        ("zzjwl", "G70.0"),
        ("cfs", "N30.0"),  # 重 is read zhòng and chóng
        ("偏tt", "G43.9"),
        ("ct平扫", "87.03"),
        ("tbctps", "87.03"),
        ("ii型", "E11.9"),
        ("发热 头痛", "R51.1"),
        ("g4 头痛", "G43.9 G44.2"),
        ("HEAD ache", "R51"),
        ("𠮷田", "X1"),
        ("痛发", ""),  # the end of one name and the start of the next
        ("%", ""),
        ("  ", ""),
    ],
)
def test_what_holds_the_query_is_found_best_first(index, query, codes):
    assert [m.code for m in index.search(query, 10) if not m.is_near] == codes.split()


def test_a_match_says_which_name_it_was_found_by(index):
    assert index.search("头疼", 1) == [Match("R51", 1, is_near=False)]
    assert index.search("fs", 1) == [Match("R50.9", 1, is_near=False)]
    assert index.search("r51", 1) == [Match("R51", 0, is_near=False)]


def test_the_nearest_names_stand_in_when_none_holds_the_query(index):
    assert index.search("左侧紧张性头痛", 1) == [Match("G44.2", 0, is_near=True)]
    assert index.search("headaches", 5) == [Match("R51", 2, is_near=True)]
    assert index.search("骨折", 5) == index.search("zqx", 5) == index.search("R99", 5) == []


def test_a_usual_reading_comes_before_a_rare_one():
    # 肺 is also read pèi, in old texts.
    index = TerminologyIndex.build([Concept("1", "肺炎"), Concept("2", "慢性皮炎")])
    assert [match.code for match in index.search("py", 5)] == ["2", "1"]


words = st.text("头痛热𠮷 1（\n", max_size=5)


@given(st.lists(st.lists(words, min_size=1, max_size=3), max_size=8), words)
def test_the_matches_are_those_that_a_plain_scan_finds(names, query):
    concepts = [Concept("z" * (n + 1), name, tuple(rest)) for n, (name, *rest) in enumerate(names)]
    wanted = [word for word in map(fold, query.split()) if word]
    expected = {
        concept.code
        for concept, own in zip(concepts, names, strict=True)
        if wanted and all(any(word in fold(name) for name in own) for word in wanted)
    }
    found = TerminologyIndex.build(concepts, pinyin=False).search(query, 10)
    assert {match.code for match in found if not match.is_near} == expected
    assert len({match.code for match in found}) == len(found)

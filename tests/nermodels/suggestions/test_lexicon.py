import pytest

from nermodels.markup import Markup
from nermodels.quality.inconsistencies import find_uses
from nermodels.records import Record
from nermodels.spans import Span
from nermodels.suggestions import lexicon as module
from nermodels.suggestions.combine import average, combine
from nermodels.suggestions.lexicon import LiveLexicon, Outcome
from nermodels.suggestions.proposals import (
    Candidate,
    Proposal,
    SuggesterId,
    SuggesterKind,
    gather_proposals,
)
from nermodels.suggestions.suggesters import OwnTermsSuggester, TermListSuggester


def knowing(*sentences):
    lexicon = LiveLexicon()
    for key, (text, *spans) in enumerate(sentences):
        lexicon.accept([(key, Record(text, Markup([Span(*span) for span in spans])))])
    return lexicon


def model(name, *candidates):
    return Proposal(SuggesterId(SuggesterKind.MODEL, name), candidates)


def suggest(text, lexicon, candidates=None, *others):
    (proposals,) = gather_proposals([lexicon, *others], [text])
    if candidates is not None:
        proposals.append(model("crf", *candidates))
    return combine(text, proposals, lexicon)


def shown(text, *arguments):
    return [(text[s.start : s.end], s.label) for s in suggest(text, *arguments)]


def credited(suggestions):
    return [(s.start, s.end, s.label, s.suggester.source) for s in suggestions]


def test_each_mention_has_an_outcome():
    lexicon = knowing(
        ("头痛", (0, 2, "s")), ("偏头痛", (0, 3, "d")), ("头痛", (0, 1, "b")), ("头痛",)
    )
    assert [mention.outcome for mention in lexicon.mentions("头痛")] == list(Outcome)
    lexicon.accept([(9, Record("又头痛", Markup()))])
    assert [m.outcome for m in lexicon.mentions("头痛")] == [*Outcome, Outcome.REJECTED]


def test_latin_words_match_whole():
    lexicon = knowing(("a cat", (2, 5, "animal")), ("category",), ("做CT", (1, 3, "test")))
    assert list(lexicon.matches("category cat 查CT了")) == [
        Span(9, 12, "animal"),
        Span(14, 16, "test"),
    ]
    assert len(lexicon.mentions("cat")) == 1


@pytest.mark.parametrize(
    ("term", "text", "found"),
    [
        *(("5mg", text, False) for text in ("服25mg", "服2.5mg", "服２5mg", "服5mgs")),
        *(("5mg", text, True) for text in ("5mg", "服5mg。", "服 5mg/d", "etc.5mg")),
        ("37", "体温37.5度", False),
        ("37.", "体温37.5度", False),
        ("维生素b", "缺维生素b12", False),
        ("ifn", "用ifnγ", False),
        ("caf", "café", False),
        *(("ct", text, True) for text in ("①ct", "1.ct", "查ct了", "ct×2")),
        ("头痛", "3头痛a", True),
    ],
)
def test_the_live_lexicon_and_term_fixes_find_the_same_whole_words(term, text, found):
    lexicon = knowing((text,))
    (listed,) = TermListSuggester({term: "x"}).propose([text])
    assert bool(listed.candidates) == bool(lexicon.mentions(term)) == found
    assert bool(next(find_uses([Record(text, Markup())], [term]))) == found


def test_the_longer_term_wins():
    lexicon = knowing(("有头痛", (1, 3, "s")), ("患偏头痛多年", (1, 4, "d")))
    assert shown("偏头痛会头痛吗", lexicon) == [("偏头痛", "d"), ("头痛", "s")]


def test_a_models_find_is_dropped_once_people_keep_rejecting_it():
    candidates = [Candidate(2, 4, "test", 0.7)]
    known = ("血常规正常", (0, 3, "test"))
    assert shown("建议检查吧", knowing(known), candidates) == [("检查", "test")]
    assert shown("建议检查吧", knowing(known, *[("建议检查吧",)] * 5), candidates) == []


def test_sentences_from_before_a_label_existed_reject_nothing():
    lexicon = knowing(("吃阿司匹林", (1, 5, "drug")))
    old = Record("停阿司匹林", Markup(), unknown_labels=frozenset({"drug"}))
    lexicon.accept((key, old) for key in range(10, 40))
    assert shown("阿司匹林好吗", lexicon) == [("阿司匹林", "drug")]


def test_the_oldest_text_is_forgotten(monkeypatch):
    monkeypatch.setattr(module, "REMEMBERED_CHARACTERS", 20)
    lexicon = knowing(("头痛", (0, 2, "s")), *[("今天咳嗽", (2, 4, "s"))] * 10)
    assert shown("头痛咳嗽", lexicon) == [("咳嗽", "s")]


def test_models_are_averaged_and_the_surest_is_credited():
    quick = model("crf", Candidate(0, 2, "s", 0.4), Candidate(0, 1, "b", 0.03))
    pooled = average([quick, model("lstm", Candidate(0, 2, "s", 0.8))])
    assert [each.to_suggestion() for each in pooled] == [(0, 2, "s", 0.6, "lstm")]


def test_a_listed_term_is_suggested_though_the_models_do_not_know_it():
    lexicon, terms = LiveLexicon(), TermListSuggester({"阿司匹林": "drug"})
    lexicon.accept(
        (n, Record("头痛咳嗽", Markup([Span(0, 2, "s"), Span(2, 4, "s")]))) for n in range(1000)
    )
    assert shown("能吃阿司匹林吗", lexicon, [], terms) == [("阿司匹林", "drug")]


def test_a_term_that_was_just_labelled_is_suggested_before_the_models_catch_up():
    lexicon = knowing(*[("头痛", (0, 2, "s"))] * 500, ("用针灸", (1, 3, "therapy")))
    assert shown("针灸好吗", lexicon, []) == [("针灸", "therapy")]


@pytest.mark.parametrize(
    ("listed", "predicted"),
    [
        ("妊娠期糖尿病", [(4, 7, "d", 0.99)]),
        ("妊娠期糖尿病", [(4, 7, "d", 0.95), (1, 7, "d", 0.03)]),
        ("妊娠期糖尿病", [(1, 7, "other", 0.99)]),
        ("期糖", [(1, 7, "d", 0.99)]),
    ],
)
def test_a_listed_term_loses_only_to_a_span_that_goes_beyond_it(listed, predicted):
    lexicon, terms = LiveLexicon(), TermListSuggester({listed: "d"})
    lexicon.accept((n, Record("有糖尿病", Markup([Span(1, 4, "d")]))) for n in range(50))
    candidates = [Candidate(*each) for each in predicted]
    assert shown("患妊娠期糖尿病吗", lexicon, candidates, terms) == [("妊娠期糖尿病", "d")]


def test_a_listed_term_gives_way_once_people_mark_it_otherwise():
    lexicon, terms = LiveLexicon(), TermListSuggester({"妊娠期糖尿病": "d"})
    lexicon.accept((n, Record("患妊娠期糖尿病", Markup([Span(4, 7, "d")]))) for n in range(3))
    assert shown("患妊娠期糖尿病吗", lexicon, [Candidate(4, 7, "d", 0.9)], terms) == [
        ("糖尿病", "d")
    ]


def test_own_terms_give_way_to_what_the_project_has_accepted():
    accepted = knowing(("糖尿病", (0, 3, "d")), ("头痛", (0, 2, "s")), ("去检查",))
    own = knowing(("妊娠期糖尿病", (0, 6, "d")), ("头痛", (0, 2, "d")), ("检查", (0, 2, "t")))
    text = "妊娠期糖尿病头痛检查"
    found = suggest(text, accepted, None, OwnTermsSuggester(own))
    assert credited(found) == [(0, 6, "d", "own"), (6, 8, "s", "lexicon")]


def test_each_suggestion_names_its_kind_of_suggester():
    lexicon, terms = knowing(("头痛", (0, 2, "s"))), TermListSuggester({"胃炎": "d"})
    found = suggest("头痛和胃炎吃药", lexicon, [Candidate(6, 7, "t", 0.99)], terms)
    assert [s.suggester.kind for s in found] == ["lexicon", "term_list", "model"]
    assert [s.suggester.source for s in found] == ["lexicon", "lexicon", "crf"]


@pytest.mark.parametrize(
    ("source", "kind", "name", "version"),
    [
        ("bilstm-att-crf v12", "model", "bilstm-att-crf", 12),
        ("lexicon", "lexicon", "lexicon", 0),
        ("recent", "recent", "recent", 0),
        ("import", "import", "import", 0),
        ("my tool v01", "other", "my tool v01", 0),
        ("", "other", "", 0),
    ],
)
def test_a_bare_source_is_credited_and_reads_as_it_came(source, kind, name, version):
    suggester = SuggesterId.from_source(source)
    assert (suggester, suggester.source) == (SuggesterId(kind, name, version), source)

import pytest

from nermodels.metrics.counts import Counts
from nermodels.suggestions.retraining import Tier, Verdict, judge, new_sentences_wanted

SERVED = Counts(160, 40, 40)


@pytest.mark.parametrize(
    ("new", "rival", "same_tier", "verdict"),
    [
        (Counts(0, 9, 200), None, False, Verdict.FIRST),
        (Counts(0, 0, 0), Counts(0, 3, 0), True, Verdict.UNPROVEN),
        (Counts(33, 17, 17), Counts(35, 14, 15), True, Verdict.UNPROVEN),  # 66 against 71
        (Counts(20, 30, 30), Counts(35, 14, 15), True, Verdict.WORSE),  # 40 against 71
        (Counts(20, 30, 30), Counts(35, 14, 15), False, Verdict.WORSE),
        (Counts(2, 1, 5), Counts(5, 2, 2), True, Verdict.WORSE),  # the same, on 7 spans
        (SERVED, SERVED, True, Verdict.NO_WORSE),
        (Counts(159, 40, 41), SERVED, True, Verdict.WORSE),
        (Counts(155, 45, 45), SERVED, False, Verdict.JOINS),
        (Counts(140, 60, 60), SERVED, False, Verdict.WORSE),
    ],
)
def test_the_gate(new, rival, same_tier, verdict):
    assert judge(new, rival, same_tier=same_tier) == verdict


def test_retraining_slows_as_the_corpus_grows_but_never_stops():
    assert [new_sentences_wanted(Tier.QUICK, n) for n in (0, 1000, 10**6)] == [3, 100, 500]

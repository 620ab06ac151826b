import pytest

from nermodels.metrics.counts import Counts
from nermodels.suggestions.retraining import Tier, Verdict, judge, new_sentences_wanted

SERVED = Counts(160, 40, 40)


@pytest.mark.parametrize(
    ("new", "rival", "same_tier", "verdict"),
    [
        (Counts(0, 9, 200), None, False, Verdict.FIRST),
        (Counts(1, 9, 198), Counts(199, 0, 0), True, Verdict.UNPROVEN),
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

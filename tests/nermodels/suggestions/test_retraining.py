import pytest

from nermodels.metrics.counts import Counts
from nermodels.suggestions.gate import GateVerdict, run_gate
from nermodels.suggestions.retraining import Tier, new_sentences_wanted

SERVED = Counts(160, 40, 40)


@pytest.mark.parametrize(
    ("new", "baseline", "same_tier", "verdict"),
    [
        (Counts(0, 9, 200), None, False, GateVerdict.FIRST),
        (Counts(0, 0, 0), Counts(0, 3, 0), True, GateVerdict.UNPROVEN),
        (Counts(33, 17, 17), Counts(35, 14, 15), True, GateVerdict.UNPROVEN),  # 66 against 71
        (Counts(20, 30, 30), Counts(35, 14, 15), True, GateVerdict.WORSE),  # 40 against 71
        (Counts(20, 30, 30), Counts(35, 14, 15), False, GateVerdict.WORSE),
        (Counts(2, 1, 5), Counts(5, 2, 2), True, GateVerdict.WORSE),  # the same, on 7 spans
        (SERVED, SERVED, True, GateVerdict.NO_WORSE),
        (Counts(159, 40, 41), SERVED, True, GateVerdict.WORSE),
        (Counts(155, 45, 45), SERVED, False, GateVerdict.JOINS),
        (Counts(140, 60, 60), SERVED, False, GateVerdict.WORSE),
    ],
)
def test_the_gate(new, baseline, same_tier, verdict):
    assert run_gate(new, baseline, same_tier=same_tier) == verdict


def test_retraining_slows_as_the_corpus_grows_but_never_stops():
    assert [new_sentences_wanted(Tier.QUICK, n) for n in (0, 1000, 10**6)] == [3, 100, 500]

from itertools import count
from types import SimpleNamespace

from annotator.labelling import pacing


def test_a_job_rests_long_only_after_a_batch_during_which_someone_worked(
    annotator, add, monkeypatch
):
    add("头痛", "发热")
    rests, tenths = [], count()
    clock = SimpleNamespace(monotonic=lambda: next(tenths) / 10, sleep=rests.append)
    monkeypatch.setattr(pacing, "time", clock)
    dealt = []
    batches = [
        lambda: dealt.extend(annotator.next()),
        lambda: add(("咳嗽", [(0, 2, "symptom")])),  # the job's own writes
        lambda: annotator.save(dealt[0]["id"]),
        lambda: None,
    ]
    for write in pacing.rest_between(batches):
        write()
    assert [round(seconds, 2) for seconds in rests] == [0.3, 0.02, 0.3, 0.02]

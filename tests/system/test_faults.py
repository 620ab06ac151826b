import os

import pytest

from tests.fault_injection import run_with_faults


@pytest.mark.skipif(os.name == "nt", reason="the faults are POSIX signals and mounts")
@pytest.mark.parametrize(("team", "rounds"), [(False, 5), (True, 7)], ids=["sqlite", "postgresql"])
def test_one_round_of_each_fault_loses_nothing(tmp_path, team, rounds):
    counts = run_with_faults(tmp_path, team=team, rounds=rounds, seed=0)
    assert counts["saves"] > rounds
    assert counts["import done"] > 0

import sqlite3
from queue import Empty

import pytest
from kombu import Connection

from annotator.installation import processes
from annotator.jobs import broker


def test_each_message_is_delivered_once_in_order_and_to_its_own_queue(settings, tmp_path):
    settings.BROKER_FILE = tmp_path / "数据 #1 100%.sqlite3"
    embedded = {"transport": "annotator.jobs.broker:Transport"}
    with Connection(**embedded) as sender, Connection(**embedded) as worker:
        for queue, number in (("short", 1), ("training", 2), ("short", 3)):
            sender.SimpleQueue(queue).put({"job": number})
        short = worker.SimpleQueue("short", no_ack=True)
        assert [short.get_nowait().payload["job"] for _ in range(2)] == [1, 3]
        with pytest.raises(Empty):
            sender.SimpleQueue("short").get_nowait()
        assert worker.SimpleQueue("training").clear() == 1


@pytest.mark.parametrize("fault", [None, "_put", "_get"])
def test_health_counts_only_workers_that_can_take_jobs(stranger, monkeypatch, fault):
    def fail(*_, **__):
        raise sqlite3.OperationalError("disk I/O error")

    if fault:
        monkeypatch.setattr(broker.Channel, fault, fail)
    with processes._registered_as_worker("short"), processes._registered_as_worker("training"):
        assert stranger.get("/api/health").json() == {"status": "ok", "workers": not fault}

from queue import Empty

import pytest
from kombu import Connection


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

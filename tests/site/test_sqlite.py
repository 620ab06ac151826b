import sqlite3
import threading
from contextlib import closing

import pytest
from django.db import OperationalError, connection, transaction

from annotator.accounts.models import User

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="this run is on PostgreSQL"),
]
FULL = 2


@pytest.fixture
def other_writer():
    with closing(sqlite3.connect(connection.settings_dict["NAME"], check_same_thread=False)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield db


def test_saves_reach_the_disk_although_reservations_need_not(add, annotator):
    add("头痛")
    annotator.next()
    assert connection.connection.execute("PRAGMA synchronous").fetchone() == (FULL,)


def test_a_transaction_waits_for_another_writer(other_writer):
    threading.Timer(0.1, other_writer.rollback).start()
    with transaction.atomic():
        assert not User.objects.exists()
        User.objects.create(username="甲")


def test_a_transaction_fails_once_it_has_waited_too_long(other_writer, monkeypatch):
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.05)
    with pytest.raises(OperationalError, match="locked"), transaction.atomic():
        pass
    connection.close()

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import DatabaseError, connection

from annotator.accounts.models import User
from annotator.snapshots import from_snapshot, snapshot

pytestmark = pytest.mark.django_db(transaction=True)


def names():
    return list(User.objects.order_by("pk").values_list("username", flat=True).iterator())


def add_from_another_thread(name):
    def add():
        User.objects.create(username=name)
        connection.close()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(add).result()


def is_open():
    """Whether any connection still reads from the past."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("PRAGMA busy_timeout=0")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        else:
            cursor.execute("SELECT pg_sleep(0.3)")  # a backend outlives its connection by a moment
            cursor.execute(
                "SELECT count(*) FROM pg_stat_activity"
                " WHERE state = 'idle in transaction' AND datname = current_database()"
            )
        found = bool(cursor.fetchone()[0])
    connection.close()
    return found


def test_it_sees_the_moment_at_which_it_began_and_blocks_no_writer():
    User.objects.create(username="甲")
    with snapshot() as outside:
        add_from_another_thread("乙")
        with outside():
            User.objects.create(username="丙")
            assert names() == ["甲", "乙", "丙"]
        with snapshot():
            assert names() == ["甲"]
        assert names() == ["甲"]
    assert names() == ["甲", "乙", "丙"]
    assert not is_open()


def test_a_write_inside_it_is_an_error():
    with pytest.raises(DatabaseError, match=r"read-?only"), snapshot():
        User.objects.create(username="甲")
    assert names() == []


def test_a_stream_keeps_its_moment_and_leaves_its_caller_in_the_present():
    stream = from_snapshot(names() for _ in range(3))
    User.objects.create(username="甲")
    assert [(seen, names()) for seen in stream] == [([], ["甲"])] * 3
    assert not is_open()


def test_a_stream_that_is_closed_unread_ends_its_snapshot():
    stream = from_snapshot(names() for _ in range(3))
    User.objects.create(username="甲")
    assert is_open()
    stream.close()
    assert not is_open()


def test_a_stream_is_refused_before_it_begins():
    with pytest.raises(User.DoesNotExist):
        from_snapshot(User.objects.get(username=name) for name in ["甲"])
    assert not is_open()


@pytest.mark.django_db
def test_inside_a_transaction_it_sees_that_transaction():
    User.objects.create(username="甲")
    with snapshot():
        assert names() == ["甲"]
    assert list(from_snapshot(names() for _ in range(1))) == [["甲"]]

"""These commit for real, since a file goes only when its transaction does."""

from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import transaction
from django.utils import timezone

from annotator.storage import delete_stored, stored_files
from annotator.trash.models import PendingDeletion
from annotator.trash.tasks import retry_deletions

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _two_files(_own_files):
    for name in "ab":
        default_storage.save(name, ContentFile(b"x"))


def test_a_file_goes_with_its_transaction():
    with transaction.atomic():
        delete_stored("a")
        transaction.set_rollback(True)
    with transaction.atomic():
        delete_stored("b", "b", "", "never-stored")
        assert sorted(stored_files()) == ["a", "b"]
    retry_deletions()
    assert (list(stored_files()), PendingDeletion.objects.count()) == (["a"], 0)


def test_a_file_that_is_open_goes_later_and_holds_up_no_other(held_open):
    held_open.add("a")
    delete_stored("a", "b")
    retry_deletions()
    assert list(stored_files()) == ["a"]
    held_open.clear()
    retry_deletions()
    assert (list(stored_files()), PendingDeletion.objects.count()) == ([], 0)


def test_a_store_that_is_down_is_asked_once_and_then_later(monkeypatch):
    asked = []

    def unreachable(_, path):
        asked.append(path)
        raise RuntimeError

    with monkeypatch.context() as patch:
        patch.setattr(FileSystemStorage, "delete", unreachable)
        delete_stored("a", "b")
    assert asked == ["a"]
    retry_deletions()
    assert list(stored_files()) == []


def test_a_file_can_be_kept_for_a_while():
    delete_stored("a", "b", after=timedelta(hours=1))
    retry_deletions()
    assert sorted(stored_files()) == ["a", "b"]
    delete_stored("a")
    assert list(stored_files()) == ["b"]
    PendingDeletion.objects.update(due_at=timezone.now())
    retry_deletions()
    assert list(stored_files()) == []

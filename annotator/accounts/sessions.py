"""Django's database sessions and password sign-in, with their two queries per request prepared.

With Django's own classes, a save that fetches the next sentences takes 8% more CPU.
"""

from datetime import datetime
from typing import Any

from django.contrib.auth.backends import AllowAllUsersModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from annotator.accounts.models import User
from annotator.prepared import prepared


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        found = _sessions(self.session_key or "", timezone.now())
        return self.decode(found[0].session_data) if found else super().load()


class PasswordBackend(AllowAllUsersModelBackend):
    """Checks a disabled person's password too, so that signing in can say why it is refused.

    Their sessions end at once, since `get_user` finds only active people. Each stored session
    holds this class's dotted path, so moving or renaming it would sign everyone out.
    """

    def get_user(self, user_id: int) -> User | None:
        return next(iter(_active_users(user_id)), None)


@prepared
def _sessions(key: str, now: datetime) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now).only("session_data")


@prepared
def _active_users(user_id: int) -> QuerySet[User]:
    return User.objects.filter(pk=user_id, is_active=True)

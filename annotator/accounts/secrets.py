"""One-time links and personal tokens: random secrets of which only a hash is kept."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from annotator.accounts.models import Link, Token, User
from nermodels.messages import UserError

LINK_LIFETIME = {
    Link.Kind.ADMIN: timedelta(days=1),
    Link.Kind.RESET: timedelta(days=1),
    Link.Kind.INVITATION: timedelta(days=7),
}


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def create_token(user: User, name: str) -> tuple[Token, str]:
    secret = f"zhupi_{secrets.token_urlsafe(32)}"
    return Token.objects.create(user=user, name=name, digest=digest_of(secret)), secret


def create_link(
    kind: Link.Kind, user: User | None = None, *, by: User | None = None
) -> tuple[Link, str]:
    """Return the link and its path. A new admin or reset link replaces the one before it."""
    if kind != Link.Kind.INVITATION:
        Link.objects.filter(kind=kind, user=user).delete()
    secret = secrets.token_urlsafe(24)
    link = Link.objects.create(
        kind=kind,
        user=user,
        created_by=by,
        digest=digest_of(secret),
        expires_at=timezone.now() + LINK_LIFETIME[kind],
    )
    return link, f"/join/{secret}"


def find_link(secret: str, *, lock: bool = False) -> Link:
    links = Link.objects.select_for_update() if lock else Link.objects.all()
    link = links.filter(digest=digest_of(secret), expires_at__gt=timezone.now()).first()
    if link is None:
        raise UserError(
            "This link has been used or has expired, or it was withdrawn. Ask for a new one.",
            "此链接已被使用、已过期或已撤回，请重新索取。",
        )
    return link

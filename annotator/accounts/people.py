"""Creating accounts, and changing their passwords and access."""

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from rest_framework import exceptions, serializers

from annotator.accounts.audit import audit
from annotator.accounts.models import Link, Token, User
from annotator.accounts.secrets import create_link, create_token
from annotator.accounts.signals import account_access_changed
from annotator.api.errors import say
from nermodels.messages import UserError

SHORTEST_PASSWORD = 8


def set_password(user: User, password: str) -> None:
    # Django's own check of length has no Chinese message.
    if len(password) < SHORTEST_PASSWORD:
        problem = say(
            f"It must have at least {SHORTEST_PASSWORD} characters.",
            f"至少需要 {SHORTEST_PASSWORD} 个字符。",
        )
        raise serializers.ValidationError({"password": [problem]})
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise serializers.ValidationError({"password": error.messages}) from error
    user.set_password(password)
    user.save(update_fields=["password"] if user.pk else None)


def create_user(username: str, password: str, *, is_admin: bool = False) -> User:
    username = User.normalize_username(username).strip()[:60]
    if not username:
        raise UserError("Choose a user name.", "请填写用户名。")
    if User.objects.filter(username__iexact=username).exists():
        raise UserError(
            "That name is taken. If it is yours, sign in and open the link again.",
            "该用户名已被使用。如果是您本人，请先登录再打开此链接。",
        )
    user = User(username=username, is_admin=is_admin)
    set_password(user, password)
    return user


def lock_accounts(*others: User, actor: User | None = None) -> None:
    """Lock accounts until the transaction ends, and refresh the `others` from the database.

    The request is refused if its `actor` has lost access since it began. Otherwise it could create
    a token or a link just after all of theirs were revoked.
    """
    ids = [user.pk for user in (*others, actor) if user]
    rows = User.objects.select_for_update(no_key=True).filter(pk__in=ids).order_by("pk")
    now = {row[0]: row[1:] for row in rows.values_list("pk", "password", "is_active", "is_admin")}
    if actor and now[actor.pk] != (actor.password, True, actor.is_admin):
        raise exceptions.NotAuthenticated
    for user in others:
        user.password, user.is_active, user.is_admin = now[user.pk]


@transaction.atomic
def change_password(user: User, old_password: str, password: str) -> None:
    lock_accounts(actor=user)
    if not user.check_password(old_password):
        raise UserError("The current password is wrong.", "当前密码不正确。")
    set_password(user, password)
    Link.objects.filter(user=user).delete()


@transaction.atomic
def issue_token(user: User, name: str) -> tuple[Token, str]:
    lock_accounts(actor=user)
    return create_token(user, name)


def revoke_secrets(user: User) -> None:
    """End the person's tokens, the links that they made, and any link to their account."""
    Token.objects.filter(user=user).delete()
    Link.objects.filter(Q(user=user) | Q(created_by=user)).delete()


def _end_password(user: User) -> None:
    """A login holds a hash of the password, so this ends every login too."""
    user.set_unusable_password()
    user.save(update_fields=["password"])


@transaction.atomic
def create_reset_link(user: User, *, by: User | None) -> str:
    """End all that the old password gave, and return the path of a link that sets a new one."""
    name = user.username
    lock_accounts(user, actor=by)
    if not user.is_active:
        raise UserError(
            f"{name} is disabled. Enable the account first.", f"{name} 已停用，请先启用该账号。"
        )
    _end_password(user)
    revoke_secrets(user)
    audit(by, None, "reset", f"Reset the password of {name}", f"重置了 {name} 的密码")
    return create_link(Link.Kind.RESET, user, by=by)[1]


@transaction.atomic
def change_access(
    user: User, *, by: User, is_admin: bool | None = None, is_active: bool | None = None
) -> None:
    """Make or unmake an admin, or disable or enable an account. None leaves that as it is."""
    lock_accounts(user, actor=by)
    is_admin = user.is_admin if is_admin is None else is_admin
    is_active = user.is_active if is_active is None else is_active
    if (is_admin, is_active) == (user.is_admin, user.is_active):
        return
    if user == by:
        raise UserError(
            "You cannot remove your own access. Another admin can.",
            "不能取消自己的权限，请由另一位管理员操作。",
        )
    if is_active != user.is_active:
        revoke_secrets(user)
    # A disabled account keeps its password only so that signing in can say "disabled" to its owner.
    # That password must not work again when the account is enabled.
    if is_active and not user.is_active:
        _end_password(user)
    if user.is_admin and not is_admin:
        Link.objects.filter(created_by=user).delete()
    user.is_admin, user.is_active = is_admin, is_active
    user.save(update_fields=["is_admin", "is_active"])
    account_access_changed.send(User, user=user)
    en, zh = ("an admin", "管理员") if is_admin else ("a user", "普通用户")
    if not is_active:
        en, zh = "disabled", "停用"
    audit(by, None, "role", f"{user.username} is now {en}", f"{user.username} 已设为{zh}")

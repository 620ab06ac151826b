"""Creating accounts, and changing their passwords and standing."""

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from rest_framework import serializers

from annotator.accounts.audit import audit
from annotator.accounts.models import Link, Token, User
from annotator.accounts.secrets import create_link
from annotator.accounts.signals import standing_changed
from nermodels.messages import UserError


def set_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise serializers.ValidationError({"password": error.messages}) from error
    user.set_password(password)
    user.save()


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


def reset_password(user: User, password: str) -> None:
    """Whoever had the old password may have made tokens with it, so those go too."""
    set_password(user, password)
    Token.objects.filter(user=user).delete()


@transaction.atomic
def create_reset_link(user: User, *, by: User | None) -> str:
    name = user.username
    audit(by, None, "reset", f"Made a password link for {name}", f"为 {name} 生成了重置密码链接")
    return create_link(Link.Kind.RESET, user)[1]


@transaction.atomic
def change_standing(user: User, *, by: User, is_admin: bool, is_active: bool) -> None:
    if user == by and not (is_admin and is_active):
        raise UserError(
            "You cannot remove your own access. Another admin can.",
            "不能取消自己的权限，请由另一位管理员操作。",
        )
    user.is_admin, user.is_active = is_admin, is_active
    user.save(update_fields=["is_admin", "is_active"])
    standing_changed.send(User, user=user)
    en, zh = ("an admin", "管理员") if is_admin else ("a user", "普通用户")
    if not is_active:
        en, zh = "disabled", "停用"
    audit(by, None, "role", f"{user.username} is now {en}", f"{user.username} 已设为{zh}")

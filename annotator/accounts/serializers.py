from rest_framework import serializers

from annotator.accounts.models import AuditEntry, Token, User
from annotator.api.fields import MessageField, ModelSerializer, Serializer


def password_field(*, required: bool = True) -> serializers.CharField:
    return serializers.CharField(max_length=200, trim_whitespace=False, required=required)


class UserSerializer(ModelSerializer):
    is_admin = serializers.BooleanField()
    is_active = serializers.BooleanField()

    class Meta:
        model = User
        fields = ["id", "username", "is_admin", "is_active", "last_login"]
        read_only_fields = ["username", "last_login"]


class SessionSerializer(Serializer):
    user = UserSerializer(allow_null=True)
    needs_admin = serializers.BooleanField(help_text="The first link has not been used yet.")


class SignInSerializer(Serializer):
    username = serializers.CharField(max_length=60)
    password = password_field()


class PasswordChangeSerializer(Serializer):
    old_password = password_field()
    password = password_field()


class LinkSerializer(Serializer):
    url = serializers.CharField()


class TokenSerializer(ModelSerializer):
    class Meta:
        model = Token
        fields = ["id", "name", "created_at"]
        read_only_fields = ["created_at"]


class NewTokenSerializer(Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    token = serializers.CharField(help_text="Shown only this once.")


class AuditEntrySerializer(ModelSerializer):
    summary = MessageField()

    class Meta:
        model = AuditEntry
        fields = read_only_fields = ["id", "actor", "action", "summary", "created_at"]

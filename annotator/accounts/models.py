from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> User:
        return self.get(username__iexact=username)


class User(AbstractBaseUser):
    username = models.CharField(max_length=60, unique=True)
    #: Creates projects, manages people, and is a manager of every project.
    is_admin = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    USERNAME_FIELD = "username"
    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="username_in_any_case")]


class Link(models.Model):
    """A link that works once. Only a hash of its secret is stored."""

    class Kind(models.TextChoices):
        ADMIN = "admin"
        INVITATION = "invitation"
        RESET = "reset"

    kind = models.CharField(max_length=10, choices=Kind)
    digest = models.CharField(max_length=64, unique=True)
    #: Whose password it resets.
    user = models.ForeignKey(User, models.CASCADE, null=True)
    #: The link is deleted when this person loses their rights. Null for the command line's links.
    created_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="links_made")
    expires_at = models.DateTimeField()


class Token(models.Model):
    """A personal API token. Only a hash of its secret is stored."""

    user = models.ForeignKey(User, models.CASCADE)
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)


class AuditEntry(models.Model):
    """Who exported, deleted or changed what. It never holds a sentence's text."""

    #: A plain number, so that the entry outlives the project.
    project_id = models.BigIntegerField(null=True, db_index=True)
    #: Empty for the command line.
    actor = models.CharField(max_length=60, blank=True)
    action = models.CharField(max_length=40)
    summary = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

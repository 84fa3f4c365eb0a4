from collections.abc import Mapping
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Upper
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

MAX_USERNAME = 150
MAX_TOKEN_NAME = 100


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    READER = 1, _("Reader")
    EDITOR = 2, _("Editor")
    ADMIN = 3, _("Administrator")


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class User(AbstractBaseUser):
    username = models.CharField(
        _("Username"), max_length=MAX_USERNAME, unique=True, validators=[UnicodeUsernameValidator()]
    )
    name = models.CharField(_("Name"), max_length=150, blank=True)
    role = models.SmallIntegerField(_("Role"), choices=Role, default=Role.EDITOR)
    is_active = models.BooleanField(_("May sign in"), default=True)

    USERNAME_FIELD = "username"
    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        ordering = ("username",)
        constraints = (
            models.UniqueConstraint(
                Upper("username"), name="one_username", violation_error_message=_("That username is taken.")
            ),
        )

    def __str__(self) -> str:
        return self.name or self.username

    @property
    def is_editor(self) -> bool:
        return self.role >= Role.EDITOR

    @property
    def is_admin(self) -> bool:
        return self.role >= Role.ADMIN


def attempted_username(request: HttpRequest, credentials: Mapping[str, Any] | None) -> str:
    """For throttling, which must ignore case as signing in does."""
    typed = (credentials or request.POST).get("username") or ""
    return User.normalize_username(typed).strip().upper()[:MAX_USERNAME]


class Scope(models.TextChoices):
    """Each scope allows all that the ones before it allow."""

    READ = "read", _("Read")
    SUGGEST = "suggest", _("Read and ask for suggestions")
    WRITE = "write", _("Read, ask for suggestions and send decisions")


class Token(models.Model):
    """Only a digest is kept, so a copy of the database opens nothing."""

    name = models.CharField(_("Name"), max_length=MAX_TOKEN_NAME)
    scope = models.CharField(_("Scope"), choices=Scope, default=Scope.READ)
    digest = models.CharField(unique=True)
    ending = models.CharField()  # the secret's last characters, by which an admin recognises it
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True)
    minute = models.DateTimeField(null=True)  # in which it was last used
    requests = models.IntegerField(default=0)  # in that minute

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return self.name

    def allows(self, scope: Scope) -> bool:
        return Scope.values.index(self.scope) >= Scope.values.index(scope)

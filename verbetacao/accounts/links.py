"""One-time links: for the first administrator, and for choosing a password."""

from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from verbetacao.accounts.models import Role, User

SETUP_SECONDS = 24 * 3600


def needs_setup() -> bool:
    return not User.objects.filter(role=Role.ADMIN).exists()


def setup_path() -> str:
    return reverse("setup", args=[signing.dumps("setup", salt="setup")])


def opens_setup(key: str) -> bool:
    """The link works until there is an administrator, and so only once."""
    try:
        signing.loads(key, salt="setup", max_age=SETUP_SECONDS)
    except signing.BadSignature:
        return False
    return needs_setup()


def password_path(user: User) -> str:
    return reverse(
        "set-password", args=[urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    )

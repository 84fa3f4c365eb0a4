"""One-time links: for the first administrator, and for choosing a password."""

from datetime import timedelta

from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from verbetacao.accounts.models import Role, User

SETUP_LINK_LIFETIME = timedelta(days=1)


def needs_setup() -> bool:
    return not User.objects.filter(role=Role.ADMIN).exists()


def setup_path() -> str:
    key = signing.dumps("setup", salt="setup")
    return reverse("setup", args=[key])


def opens_setup(key: str) -> bool:
    """The link works until there is an administrator, and so only once."""
    try:
        signing.loads(key, salt="setup", max_age=SETUP_LINK_LIFETIME)
    except signing.BadSignature:
        return False
    return needs_setup()


def password_path(user: User) -> str:
    encoded_id = urlsafe_base64_encode(str(user.pk).encode())
    token = default_token_generator.make_token(user)
    return reverse("set-password", args=[encoded_id, token])

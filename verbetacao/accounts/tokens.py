"""API tokens: creating, finding and revoking them, and counting their requests."""

import hashlib
import secrets

from django.utils import timezone

from verbetacao.accounts.models import MAX_TOKEN_NAME, Scope, Token
from verbetacao.core.db.queries import scalar

ENDING_LENGTH = 4


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def create_token(name: str, scope: str = Scope.READ) -> str:
    """Returns the secret, which cannot be shown again."""
    secret = f"vb_{secrets.token_urlsafe(32)}"
    Token.objects.create(
        name=name[:MAX_TOKEN_NAME], scope=scope, digest=_digest(secret), ending=secret[-ENDING_LENGTH:]
    )
    return secret


def find_token(secret: str) -> Token | None:
    return Token.objects.filter(digest=_digest(secret), revoked_at=None).first()


def revoke_token(token_id: int) -> None:
    Token.objects.filter(pk=token_id, revoked_at=None).update(revoked_at=timezone.now())


def count_request(token: Token) -> int:
    """Records one more, and returns the token's requests in this minute over all web processes."""
    minute = timezone.now().replace(second=0, microsecond=0)
    sql = """
        UPDATE accounts_token SET requests = CASE WHEN minute = %s THEN requests + 1 ELSE 1 END, minute = %s
        WHERE id = %s RETURNING requests
    """
    return int(scalar(sql, minute, minute, token.pk))

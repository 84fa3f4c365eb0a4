"""Tokens, their scopes and their rate."""

from typing import TYPE_CHECKING

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions, permissions, throttling
from rest_framework.request import Request

from verbetacao.accounts.models import Role, Scope, Token, User
from verbetacao.accounts.tokens import count_request, find_token

if TYPE_CHECKING:
    from rest_framework.views import APIView

# What a signed-in person may do through the API.
LEAST_ROLE = {Scope.READ: Role.READER, Scope.SUGGEST: Role.EDITOR, Scope.WRITE: Role.ADMIN}


class BearerAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[AnonymousUser, Token]:
        token = find_token(key)
        if not token:
            raise exceptions.AuthenticationFailed("This token is unknown or revoked.")
        return AnonymousUser(), token


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class HasScope(permissions.BasePermission):
    """Reading needs any token. Anything else needs the view's `scope`, or else the widest."""

    def has_permission(self, request: Request, view: "APIView") -> bool:
        scope = Scope.READ if request.method in permissions.SAFE_METHODS else getattr(view, "scope", Scope.WRITE)
        self.message = f"This needs a token with the scope “{scope.value}”."
        if isinstance(request.auth, Token):
            return request.auth.allows(scope)
        return isinstance(request.user, User) and request.user.role >= LEAST_ROLE[scope]


class TokenThrottle(throttling.BaseThrottle):
    def allow_request(self, request: Request, view: "APIView") -> bool:
        return not isinstance(request.auth, Token) or count_request(request.auth) <= settings.API_REQUESTS_A_MINUTE

    def wait(self) -> float:
        return 60 - timezone.now().second

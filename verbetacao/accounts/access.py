"""Who may open what. A view that does not say is closed to everyone."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from verbetacao.accounts.models import Role, User
from verbetacao.core.web import json_response, wants_json

View = TypeVar("View", bound=Callable[..., Any])
ANYONE = 0  # below every role


class SignedInRequest(HttpRequest):
    user: User


def _open_to(least_role: int) -> Callable[[View], View]:
    def mark(view: View) -> View:
        view.least_role = least_role  # type: ignore[attr-defined]
        return view

    return mark


for_anyone = _open_to(ANYONE)
for_readers = _open_to(Role.READER)
for_editors = _open_to(Role.EDITOR)
for_admins = _open_to(Role.ADMIN)


class AccessMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Callable[..., Any], *arguments: Any) -> HttpResponse | None:
        least_role = getattr(view, "least_role", None)
        if least_role == ANYONE:
            return None
        if not isinstance(request.user, User):
            if wants_json(request):
                return json_response({"error": _("Your sign-in has expired.")}, 401)
            return redirect_to_login(request.get_full_path())
        if least_role is None or request.user.role < least_role:
            raise PermissionDenied
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        patch_cache_control(response, private=True, no_cache=True)
        return response

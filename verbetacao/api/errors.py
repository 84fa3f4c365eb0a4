"""Every error has one shape: `{"errors": [{"field", "code", "message"}]}`."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import RequestDataTooBig
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from verbetacao.core.errors import UserError


class Unavailable(exceptions.APIException):
    status_code = 503
    default_code = "no_model"


class TooLarge(exceptions.APIException):
    status_code = 413
    default_code = "too_large"
    default_detail = "The request is over the limit of 20 MB."


def _flat(detail: Any, path: tuple[str, ...]) -> Iterator[dict[str, str | None]]:
    """Each message in DRF's nested details, with the dotted path of its field."""
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _flat(inner, path if key in ("detail", "non_field_errors") else (*path, str(key)))
    elif isinstance(detail, list):
        for number, inner in enumerate(detail):
            yield from _flat(inner, path if isinstance(inner, str) else (*path, str(number)))
    else:
        yield {
            "field": ".".join(path) or None,
            "code": getattr(detail, "code", None) or "invalid",
            "message": str(detail),
        }


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, UserError):
        error = exceptions.ValidationError(str(error))
    elif isinstance(error, RequestDataTooBig):
        error = TooLarge()
    response = exception_handler(error, context)
    if response is not None:
        response.data = {"errors": list(_flat(response.data, ()))}
    return response

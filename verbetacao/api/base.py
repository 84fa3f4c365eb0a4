"""What the endpoints share: their base classes, and validation."""

from typing import Any

from rest_framework import negotiation, serializers
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.views import APIView


class Endpoint(APIView):
    metadata_class = None


class AnyAccept(negotiation.DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class FileEndpoint(Endpoint):
    """Its answer's type follows from its address, and its errors are JSON, whatever the client says it accepts."""

    content_negotiation_class = AnyAccept


class Missing(Endpoint):
    schema = None

    def http_method_not_allowed(self, request: Any, *arguments: Any, **options: Any) -> Any:
        raise NotFound("There is no such endpoint; /api/docs/ lists them. Mind the final slash.")


def checked(kind: type[serializers.Serializer[None]], values: Any) -> dict[str, Any]:
    sent = kind(data=values)
    sent.is_valid(raise_exception=True)
    return dict(sent.validated_data)


def parameters(kind: type[serializers.Serializer[None]], request: Request) -> dict[str, Any]:
    # A mistyped filter that was ignored would give a wrong answer that looks right.
    if unknown := request.query_params.keys() - kind().fields.keys():
        raise ValidationError(dict.fromkeys(unknown, "There is no such parameter."))
    if repeated := [name for name, values in request.query_params.lists() if len(values) > 1]:
        raise ValidationError(dict.fromkeys(repeated, "Give this parameter once."))
    asked = checked(kind, request.query_params.dict())
    # A search form sends the fields that were left blank too.
    return {name: value for name, value in asked.items() if str(value).strip()}

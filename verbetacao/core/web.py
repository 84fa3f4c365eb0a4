"""What the views of every app share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import orjson
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from verbetacao.core.errors import ConflictError, UserError

T = TypeVar("T")
LONGEST_ID = 9  # digits
USUAL_PAGE_SIZE = 25
LAST_PAGE = 10_000
LONGEST_PAGE_NUMBER = 6  # digits that are read of it


def wants_json(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def json_response(data: object, status: int = 200) -> HttpResponse:
    return HttpResponse(orjson.dumps(data, option=orjson.OPT_NON_STR_KEYS), "application/json", status)


def json_body(request: HttpRequest) -> dict[str, Any]:
    try:
        body = orjson.loads(request.body)
    except orjson.JSONDecodeError:
        body = None
    if not isinstance(body, dict):
        raise UserError(_("The request could not be read. Reload the page."))
    return body


def attachment(name: str, content: bytes, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def posted_data(request: HttpRequest) -> Mapping[str, Any] | None:
    """What to bind a form to. None, unless this is a POST, leaves the form unbound."""
    return request.POST if request.method == "POST" else None


def redirect_back(request: HttpRequest) -> HttpResponse:
    """A redirect to the page that the request came from, or to the home page if that was another site's."""
    previous = request.headers.get("Referer", "")
    is_our_own = url_has_allowed_host_and_scheme(previous, {request.get_host()})
    return redirect(previous if is_our_own else "home")


class RefusalMiddleware(MiddlewareMixin):
    """Shows a UserError from any view in the form that its caller can use."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        # PostgreSQL cannot hold or compare the null character. The API checks its own input, and answers in JSON.
        if "%00" in request.get_full_path() and not request.path.startswith("/api/"):
            return HttpResponse(status=400)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, UserError):
            return None
        status = 409 if isinstance(error, ConflictError) else 400
        if wants_json(request):
            return json_response({"error": str(error)}, status)
        if request.method == "POST":
            messages.error(request, str(error))
            return redirect_back(request)
        return render(request, "400.html", {"error": error}, status=status)


@dataclass(frozen=True)
class Page(Generic[T]):
    """A page of rows that never counts the rest, which is the slow part in a large archive."""

    rows: Sequence[T]
    number: int
    has_next: bool

    def __iter__(self) -> Iterator[T]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


def page_of(request: HttpRequest, rows: QuerySet[Any] | Sequence[Any], size: int = USUAL_PAGE_SIZE) -> Page[Any]:
    number = _page_number(request)
    start = (number - 1) * size
    with_one_more = list(rows[start : start + size + 1])
    return Page(with_one_more[:size], number, has_next=len(with_one_more) > size)


def _page_number(request: HttpRequest) -> int:
    written = request.GET.get("page", "")[:LONGEST_PAGE_NUMBER]
    if not written.isdecimal():
        return 1
    return min(max(int(written), 1), LAST_PAGE)


def is_id(text: str) -> bool:
    """Whether something that a request sent is a number that an id column can hold."""
    return text.isascii() and text.isdecimal() and len(text) <= LONGEST_ID

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation

Handler = Callable[[HttpRequest], HttpResponse]


def chosen_language(handle: Handler) -> Handler:
    """Portuguese unless English was chosen here: many Brazilian offices run their browsers in English."""

    def middleware(request: HttpRequest) -> HttpResponse:
        english = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME) == "en" or request.path.startswith("/api/")
        with translation.override("en" if english else settings.LANGUAGE_CODE):
            return handle(request)

    return middleware

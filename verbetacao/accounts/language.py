"""The language of each request."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation

Handler = Callable[[HttpRequest], HttpResponse]


def chosen_language(handle: Handler) -> Handler:
    """Portuguese unless English was chosen here: many Brazilian offices run their browsers in English."""

    def middleware(request: HttpRequest) -> HttpResponse:
        chose_english = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME) == "en"
        is_api = request.path.startswith("/api/")
        language = "en" if chose_english or is_api else settings.LANGUAGE_CODE
        with translation.override(language):
            return handle(request)

    return middleware

"""Template tags and filters that every page has."""

from typing import Any, TypeGuard

from django import template
from django.conf import settings
from django.utils.formats import number_format
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

register = template.Library()

NO_VALUE = "–"
MINUTE = 60
HOUR = 60 * MINUTE


def _is_number(value: object) -> TypeGuard[float]:
    """A template gives a filter an empty string for a variable that is missing."""
    return value is not None and not isinstance(value, str)


@register.filter
def number(value: float | None, decimals: int = 0) -> str:
    if not _is_number(value):
        return NO_VALUE
    return number_format(round(value, decimals), decimals, force_grouping=True)


@register.filter
def decisions(count: int) -> str:
    return ngettext("%s decision", "%s decisions", count) % number(count)


@register.filter
def percent(share: float | None, decimals: int = 0) -> str:
    if not _is_number(share):
        return NO_VALUE
    return f"{number(100 * share, decimals)}%"


@register.filter
def share_of(part: float | None, whole: float | None) -> str:
    if not whole:
        return NO_VALUE
    return percent((part or 0) / whole)


@register.filter
def duration(seconds: float | None) -> str:
    if not _is_number(seconds):
        return NO_VALUE
    if seconds < 10:
        return f"{number(seconds, decimals=1)} s"
    if seconds < 100:
        return f"{number(seconds)} s"
    if seconds < 100 * MINUTE:
        return f"{number(seconds / MINUTE)} min"
    return f"{number(seconds / HOUR, decimals=1)} h"


@register.filter
def get(mapping: dict[Any, Any], key: Any) -> Any:
    return mapping.get(key)


@register.filter
def translated(message: str) -> str:
    return _(message) if message else ""


@register.simple_tag
def is_demo() -> bool:
    return bool(settings.DEMO)


@register.simple_tag(takes_context=True)
def nav_link(context: template.Context, address: str, label: str, *also: str) -> str:
    """A link that is marked as current on its own pages, and on those under the `also` addresses."""
    path = context["request"].path
    # Every path starts with the home page's, so that one must match whole.
    is_current = path == "/" if address == "/" else path.startswith((address, *also))
    aria_current = "page" if is_current else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', address, aria_current, label)

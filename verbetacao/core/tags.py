"""Template tags and filters that every page has."""

from typing import Any

from django import template
from django.conf import settings
from django.utils.formats import number_format
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

register = template.Library()


@register.filter
def number(value: float | None, decimals: int = 0) -> str:
    return (
        "–"
        if value is None or isinstance(value, str)
        else number_format(round(value, decimals), decimals, force_grouping=True)
    )


@register.filter
def decisions(count: int) -> str:
    return ngettext("%s decision", "%s decisions", count) % number(count)


@register.filter
def percent(share: float | None, decimals: int = 0) -> str:
    return "–" if share is None or isinstance(share, str) else f"{number(100 * share, decimals)}%"


@register.filter
def share_of(part: float | None, whole: float | None) -> str:
    return percent((part or 0) / whole if whole else None)


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None or isinstance(seconds, str):
        return "–"
    if seconds < 100:
        return f"{number(seconds, 1 if seconds < 10 else 0)} s"
    return f"{number(seconds / 60)} min" if seconds < 6000 else f"{number(seconds / 3600, 1)} h"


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
    current = path == address or (address != "/" and path.startswith((address, *also)))
    return format_html('<a href="{}" aria-current="{}">{}</a>', address, "page" if current else "false", label)

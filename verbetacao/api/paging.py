"""Pages in order of id, which no edit changes. The cursor is the last id of the page before."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

Item = TypeVar("Item")


class Digits(serializers.IntegerField):
    """DRF's own field takes `1.0` and `1_0` too."""

    def to_internal_value(self, data: Any) -> int:
        return super().to_internal_value(data if data.isascii() and data.isdigit() else "")


class PageQuery(serializers.Serializer[None]):
    cursor = Digits(default=0, min_value=0, max_value=2**62, help_text="From the last page's `next`.")
    page_size = Digits(default=200, min_value=1, max_value=1000)


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: dict[int, Item]  # by id, ascending
    cursor: int  # for the page after it
    more: bool

    def next_address(self, request: Request) -> str | None:
        if not self.more:
            return None
        return replace_query_param(request.build_absolute_uri(), "cursor", self.cursor)


@dataclass(frozen=True)
class Pager:
    cursor: int
    size: int

    @classmethod
    def of(cls, asked: Mapping[str, Any]) -> Self:
        """From the values of a `PageQuery`."""
        return cls(asked["cursor"], asked["page_size"])

    @property
    def needed(self) -> int:
        """How many items after the cursor to read. The last only shows that there are more."""
        return self.size + 1

    def page(self, items: Mapping[int, Item]) -> Page[Item]:
        """`items` are by id. It is enough that they have the first `needed` after the cursor."""
        later_ids = sorted(item_id for item_id in items if item_id > self.cursor)
        page_ids = later_ids[: self.size]
        return Page(
            items={item_id: items[item_id] for item_id in page_ids},
            cursor=page_ids[-1] if page_ids else self.cursor,
            more=len(later_ids) > self.size,
        )

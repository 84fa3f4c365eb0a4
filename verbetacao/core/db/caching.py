"""Large values that each process keeps in memory, and brings up to date from the database when they are read."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from django.db import connection

T = TypeVar("T")

_caches: list["ProcessCache[Any]"] = []


class ProcessCache(Generic[T]):
    """`refresh` gets the value that was kept and returns the current one. It must not change what it gets."""

    def __init__(self, empty: T, refresh: Callable[[T], T]) -> None:
        self._empty = empty
        self._kept = empty
        self._refresh = refresh
        _caches.append(self)

    def current(self) -> T:
        value = self._refresh(self._kept)
        # What a transaction sees may yet be rolled back.
        if not connection.in_atomic_block:
            self._kept = value
        return value

    def forget(self) -> None:
        self._kept = self._empty


def forget_all() -> None:
    """For tests, whose database is emptied under the process."""
    for cache in _caches:
        cache.forget()

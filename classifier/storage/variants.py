"""What a part of a model needs in order to be stored by `classifier.storage.files`.

A part is a frozen dataclass of arrays, sparse matrices, numbers, strings, tuples and other parts. If it has a `check`
method, loading runs it.
"""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar, Self


def require(condition: Any, fault: str) -> None:
    """For a part's `check`. The compiled loops trust every index, so a wrong one would crash the process."""
    if not condition:
        raise ValueError(fault)


class Variant(ABC):
    """The base of an interface whose implementations are stored. Each is a direct subclass of the interface."""

    KIND: ClassVar[str]  # names the implementation in a model's files, so it must not change
    MODULES: ClassVar[tuple[str, ...]] = ()  # of the interface's implementations, for loading to import


class OwnFiles(ABC):
    """A part that writes its files itself, in a folder of its own, such as a torch network."""

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @classmethod
    @abstractmethod
    def open(cls, folder: Path) -> Self: ...

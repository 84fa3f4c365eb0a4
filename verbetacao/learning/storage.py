"""Models in Django's storage. A folder counts only once a database row names it, so none is ever read half written."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage

from classifier import files

T = TypeVar("T")


def store(model: object, place: str) -> str:
    return store_files(lambda folder: files.save(model, folder), place)


def store_files(write: Callable[[Path], None], place: str) -> str:
    folder = f"{place}/{uuid4().hex}"
    try:
        with TemporaryDirectory() as draft:
            write(Path(draft))
            for path in Path(draft).iterdir():
                with path.open("rb") as content:
                    name = default_storage.save(f"{folder}/{path.name}", File(content))
                with default_storage.open(name) as stored:
                    os.fsync(stored.fileno())
    except BaseException:
        remove(folder)
        raise
    return folder


def fetch(kind: type[T], folder: str) -> T:
    return files.load(kind, Path(default_storage.path(folder)))


def remove(folder: str) -> None:
    shutil.rmtree(default_storage.path(folder), ignore_errors=True)


def keep_only(place: str, folders: set[str]) -> None:
    """Processes that have a removed model mapped go on reading it until they notice the new one."""
    if default_storage.exists(place):
        for name in default_storage.listdir(place)[0]:
            if f"{place}/{name}" not in folders:
                remove(f"{place}/{name}")

"""Models in Django's storage. A folder counts only once a database row names it, so none is ever read half written."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage

from classifier.storage import files

MODELS = "models"
T = TypeVar("T")


def store(model: object, place: str) -> str:
    """Write the model to a new folder inside `place`, and return that folder."""
    folder = f"{place}/{uuid4().hex}"
    try:
        with TemporaryDirectory() as draft:
            files.save(model, Path(draft))
            for path in Path(draft).rglob("*"):
                if path.is_file():
                    _copy_durably(path, f"{folder}/{path.relative_to(draft).as_posix()}")
    except BaseException:
        remove(folder)
        raise
    return folder


def _copy_durably(path: Path, name: str) -> None:
    with path.open("rb") as content:
        stored_name = default_storage.save(name, File(content))
    with default_storage.open(stored_name) as stored:
        os.fsync(stored.fileno())


def fetch(kind: type[T], folder: str) -> T:
    return files.load(kind, Path(default_storage.path(folder)))


def remove(folder: str) -> None:
    shutil.rmtree(default_storage.path(folder), ignore_errors=True)


def keep_only(place: str, folders: set[str]) -> None:
    """Processes that have a removed model mapped go on reading it until they notice the new one."""
    if not default_storage.exists(place):
        return
    names, _files = default_storage.listdir(place)
    for name in names:
        if f"{place}/{name}" not in folders:
            remove(f"{place}/{name}")

"""A model as a folder of NumPy arrays and a JSON manifest: no pickle, and shared between processes by mmap."""

import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from scipy.sparse import csr_array

from classifier.matrices import Array

FORMAT = 1
MANIFEST = "manifest.json"
T = TypeVar("T")


class UnreadableModelError(Exception):
    """The folder is damaged, or is in a format that this version does not know."""


def save(model: object, folder: Path) -> None:
    """Write a dataclass of arrays, sparse matrices, numbers and other such dataclasses."""

    def write(value: Any, name: str) -> Any:
        if isinstance(value, np.ndarray):
            np.save(folder / f"{name}.npy", np.ascontiguousarray(value), allow_pickle=False)
            return None
        if isinstance(value, csr_array):
            for part, kind in (("data", np.float32), ("indices", np.int32), ("indptr", np.int32)):
                write(getattr(value, part).astype(kind, copy=False), f"{name}.{part}")
            return [int(size) for size in value.shape]
        if isinstance(value, tuple):
            return [write(item, f"{name}.{number}") for number, item in enumerate(value)]
        if is_dataclass(value):
            return {field.name: write(getattr(value, field.name), f"{name}.{field.name}") for field in fields(value)}
        return value

    folder.mkdir(parents=True, exist_ok=True)
    (folder / MANIFEST).write_text(json.dumps({"format": FORMAT, "model": write(model, "model")}))


def load(kind: type[T], folder: Path) -> T:
    def array(name: str) -> Any:
        # Copy-on-write pages are shared like read-only ones, and spare the kernels a second compilation.
        return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="c", allow_pickle=False))

    def read(hint: Any, stored: Any, name: str) -> Any:
        if hint == Array:
            return array(name)
        if hint is csr_array:
            return csr_array(tuple(array(f"{name}.{part}") for part in ("data", "indices", "indptr")), tuple(stored))
        if get_origin(hint) is tuple:
            return tuple(read(get_args(hint)[0], item, f"{name}.{number}") for number, item in enumerate(stored))
        if isinstance(hint, type) and is_dataclass(hint):
            hints = get_type_hints(hint)
            return hint(**{key: read(hints[key], stored[key], f"{name}.{key}") for key in hints})
        return stored

    try:
        manifest = json.loads((folder / MANIFEST).read_text())
        if manifest["format"] != FORMAT:
            raise UnreadableModelError(f"Its format is {manifest['format']}, and this version reads {FORMAT}.")
        model: T = read(kind, manifest["model"], "model")
    except (OSError, ValueError, KeyError, EOFError) as error:
        raise UnreadableModelError(str(error)) from error
    return model

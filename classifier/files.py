"""A model as a folder of NumPy arrays and a JSON manifest: no pickle, and shared between processes by mmap."""

import json
import zlib
from dataclasses import fields, is_dataclass
from pathlib import Path
from tokenize import TokenError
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
    checksums = {}

    def write(value: Any, name: str) -> Any:
        if isinstance(value, np.ndarray):
            np.save(folder / f"{name}.npy", np.ascontiguousarray(value), allow_pickle=False)
            checksums[name] = _checksum(np.ascontiguousarray(value))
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
    described = write(model, "model")
    (folder / MANIFEST).write_text(json.dumps({"format": FORMAT, "model": described, "crc32": checksums}))


def _checksum(array: Array) -> int:
    return zlib.crc32(array.data, zlib.crc32(f"{array.dtype.str} {array.shape}".encode()))


def require(condition: Any, fault: str) -> None:
    """For a stored dataclass's `check`. The compiled loops trust every index, so a wrong one would crash the process."""
    if not condition:
        raise ValueError(fault)


def _check_matrix(matrix: csr_array) -> None:
    starts = matrix.indptr
    require(starts[0] == 0 and starts[-1] == len(matrix.indices) and (np.diff(starts) >= 0).all(), "rows out of order")
    matrix.check_format(full_check=True)


def load(kind: type[T], folder: Path) -> T:
    """Arrays are checked against their checksums, where the folder has those, and each part that has a `check` runs it."""

    def array(name: str) -> Any:
        # Copy-on-write pages are shared like read-only ones, and spare the kernels a second compilation.
        loaded = np.asarray(np.load(folder / f"{name}.npy", mmap_mode="c", allow_pickle=False))
        require(loaded.dtype.kind != "f" or np.isfinite(loaded).all(), f"{name} has a value that is no number")
        if "crc32" in manifest:
            require(_checksum(loaded) == manifest["crc32"][name], f"{name} does not match its checksum")
        return loaded

    def read(hint: Any, stored: Any, name: str) -> Any:
        if hint == Array:
            return array(name)
        if hint is csr_array:
            matrix = csr_array(tuple(array(f"{name}.{part}") for part in ("data", "indices", "indptr")), tuple(stored))
            _check_matrix(matrix)
            return matrix
        if get_origin(hint) is tuple:
            return tuple(read(get_args(hint)[0], item, f"{name}.{number}") for number, item in enumerate(stored))
        if isinstance(hint, type) and is_dataclass(hint):
            hints = get_type_hints(hint)
            part = hint(**{key: read(hints[key], stored[key], f"{name}.{key}") for key in hints})
            if check := getattr(part, "check", None):
                check()
            return part
        return stored

    try:
        manifest = json.loads((folder / MANIFEST).read_text())
        if manifest["format"] != FORMAT:
            raise UnreadableModelError(f"Its format is {manifest['format']}, and this version reads {FORMAT}.")
        model: T = read(kind, manifest["model"], "model")
    except (OSError, ValueError, LookupError, TypeError, EOFError, SyntaxError, TokenError) as error:
        raise UnreadableModelError(str(error) or type(error).__name__) from error
    return model

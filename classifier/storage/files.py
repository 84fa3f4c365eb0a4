"""A model as a folder of NumPy arrays and a JSON manifest: no pickle, and shared between processes by mmap.

The manifest describes the tree of parts (see `variants`). An array's file is named after the fields that lead
to it, such as `model.tfidf.keys.npy`, so renaming a stored field changes the format.
"""

import json
import zlib
from dataclasses import dataclass, field, fields, is_dataclass
from importlib import import_module
from pathlib import Path
from tokenize import TokenError
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from scipy.sparse import csr_array

from classifier.storage import format1
from classifier.storage.variants import OwnFiles, Variant, require
from ontology.arrays import Array

FORMAT = 2
MANIFEST = "manifest.json"
ROOT = "model"
MATRIX_PARTS = {"data": np.float32, "indices": np.int32, "indptr": np.int32}
# NumPy parses an array's header as Python, which accounts for the last two.
DAMAGE = (OSError, ValueError, LookupError, TypeError, EOFError, SyntaxError, TokenError)
T = TypeVar("T")


class UnreadableModelError(Exception):
    """The folder is damaged, or has a format or features that this version does not know."""


def save(model: object, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    writer = _Writer(folder)
    description = writer.write(model, ROOT)
    manifest = {"format": FORMAT, "model": description, "crc32": writer.checksums}
    (folder / MANIFEST).write_text(json.dumps(manifest))


def load(kind: type[T], folder: Path) -> T:
    """Arrays are checked against their checksums, where the folder has those, and each part runs its `check`."""
    try:
        manifest = json.loads((folder / MANIFEST).read_text())
        description = _description(manifest)
        model: T = _Reader(folder, manifest.get("crc32")).read(kind, description, ROOT)
    except DAMAGE as error:
        raise UnreadableModelError(str(error) or type(error).__name__) from error
    return model


def _description(manifest: dict[str, Any]) -> Any:
    if manifest["format"] == FORMAT:
        return manifest["model"]
    if manifest["format"] == 1:
        return format1.as_format_2(manifest["model"])
    raise UnreadableModelError(f"Its format is {manifest['format']}, and this version reads {FORMAT}.")


def _checksum(array: Array) -> int:
    of_type_and_shape = zlib.crc32(f"{array.dtype.str} {array.shape}".encode())
    return zlib.crc32(array.data, of_type_and_shape)


@dataclass(frozen=True)
class _Writer:
    folder: Path
    checksums: dict[str, int] = field(default_factory=dict)

    def write(self, value: Any, name: str) -> Any:
        """Write the value's files, and return its description for the manifest."""
        if isinstance(value, np.ndarray):
            return self._array(value, name)
        if isinstance(value, csr_array):
            return self._matrix(value, name)
        if isinstance(value, OwnFiles):
            return value.save(self.folder / name)
        if isinstance(value, tuple):
            return [self.write(item, f"{name}.{number}") for number, item in enumerate(value)]
        if is_dataclass(value):
            return self._part(value, name)
        if not isinstance(value, str | int | float | None):
            raise TypeError(f"{name} is a {type(value).__name__}, which would not be read back as it is.")
        return value

    def _array(self, array: Array, name: str) -> None:
        array = np.ascontiguousarray(array)
        np.save(self.folder / f"{name}.npy", array, allow_pickle=False)
        self.checksums[name] = _checksum(array)

    def _matrix(self, matrix: csr_array, name: str) -> list[int]:
        for part, dtype in MATRIX_PARTS.items():
            self._array(getattr(matrix, part).astype(dtype, copy=False), f"{name}.{part}")
        return [int(size) for size in matrix.shape]

    def _part(self, part: Any, name: str) -> dict[str, Any]:
        keys = [part_field.name for part_field in fields(part)]
        description = {key: self.write(getattr(part, key), f"{name}.{key}") for key in keys}
        if isinstance(part, Variant):
            description["KIND"] = part.KIND
        return description


@dataclass(frozen=True)
class _Reader:
    folder: Path
    checksums: dict[str, int] | None

    def read(self, hint: Any, description: Any, name: str) -> Any:
        """The value that a field of type `hint` had."""
        if isinstance(description, format1.Moved):
            return self._moved(hint, description)
        if hint == Array:
            return self._array(name)
        if hint is csr_array:
            return self._matrix(description, name)
        if get_origin(hint) is tuple:
            item_hint = get_args(hint)[0]
            return tuple(self.read(item_hint, item, f"{name}.{number}") for number, item in enumerate(description))
        if not isinstance(hint, type):
            return description
        if issubclass(hint, OwnFiles):
            return hint.open(self.folder / name)
        if issubclass(hint, Variant):
            return self._part(_implementation(hint, description["KIND"]), description, name)
        if is_dataclass(hint):
            return self._part(hint, description, name)
        return description

    def _moved(self, hint: Any, moved: format1.Moved) -> Any:
        value = self.read(hint, moved.description, moved.name)
        return value if moved.column is None else value[:, moved.column].copy()

    def _array(self, name: str) -> Array:
        # Copy-on-write pages are shared like read-only ones, and spare the kernels a second compilation.
        array = np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="c", allow_pickle=False))
        require(array.dtype.kind != "f" or np.isfinite(array).all(), f"{name} has a value that is no number")
        if self.checksums is not None:
            require(_checksum(array) == self.checksums[name], f"{name} does not match its checksum")
        return array

    def _matrix(self, shape: list[int], name: str) -> csr_array:
        arrays = tuple(self._array(f"{name}.{part}") for part in MATRIX_PARTS)
        matrix = csr_array(arrays, tuple(shape))
        starts = matrix.indptr
        spans_the_values = starts[0] == 0 and starts[-1] == len(matrix.indices)
        require(spans_the_values and (np.diff(starts) >= 0).all(), "rows out of order")
        matrix.check_format(full_check=True)
        return matrix

    def _part(self, kind: type, description: dict[str, Any], name: str) -> Any:
        hints = get_type_hints(kind)
        keys = [part_field.name for part_field in fields(kind)]
        values = {key: self.read(hints[key], description[key], f"{name}.{key}") for key in keys}
        part = kind(**values)
        if hasattr(part, "check"):
            part.check()
        return part


def _implementation(interface: type[Variant], kind: str) -> type:
    for module in interface.MODULES:
        import_module(module)
    for candidate in (interface, *interface.__subclasses__()):
        if getattr(candidate, "KIND", None) == kind:
            return candidate
    raise UnreadableModelError(f"It has a part that this version does not: {kind}.")

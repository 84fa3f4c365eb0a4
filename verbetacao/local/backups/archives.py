"""A backup's file: a tar of files and a manifest with their checksums."""

import gzip
import hashlib
import io
import json
import lzma
import tarfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

import msgspec

from verbetacao.core.errors import UserError

FORMAT = 2  # 1 had no checksums
MANIFEST = "manifest.json"
CHUNK = 2**20
END_OF_TAR = bytes(2 * tarfile.BLOCKSIZE)
NEWER_BACKUP = "The backup is from a newer version of Verbetação. Upgrade, and then restore it."

Migration = tuple[str, str]  # its app and its name


@dataclass(frozen=True)
class Manifest:
    format: int
    migrations: list[Migration]  # those that the database had
    sha256: dict[str, str] | None = None  # of each file, by its name


class DamagedError(Exception):
    pass


def write(out: IO[bytes], files: Mapping[str, Path], migrations: list[Migration]) -> None:
    """A file that has gone is left out, since a training may prune an old model meanwhile."""
    checksums = {}
    with tarfile.open(fileobj=out, mode="w") as tar:
        for name, path in files.items():
            try:
                file = path.open("rb")
            except FileNotFoundError:
                continue
            with file:
                member = tar.gettarinfo(arcname=name, fileobj=file)
                checksums[name] = _checksum(file, member.size)
                file.seek(0)
                tar.addfile(member, file)
        manifest = Manifest(FORMAT, migrations, checksums)
        content = json.dumps(msgspec.to_builtins(manifest), indent=1).encode()
        member = tarfile.TarInfo(MANIFEST)
        member.size = len(content)
        tar.addfile(member, io.BytesIO(content))


def _checksum(source: IO[bytes], size: int, copy_to: IO[bytes] | None = None) -> str:
    checksum = hashlib.sha256()
    for start in range(0, size, CHUNK):
        chunk = source.read(min(CHUNK, size - start))
        checksum.update(chunk)
        if copy_to:
            copy_to.write(chunk)
    return checksum.hexdigest()


def unpack(path: Path, folder: Path) -> Manifest:
    """Returns the manifest, once every file has been found whole."""
    if not path.is_file():
        raise UserError(f"There is no file at {path}.")
    try:
        checksums = _extract(path, folder)
        if not checksums.pop(MANIFEST, None):
            raise DamagedError("it has no manifest")
        manifest = _read_manifest(folder / MANIFEST)
        _compare_checksums(manifest, checksums)
    except (tarfile.TarError, gzip.BadGzipFile, lzma.LZMAError, zlib.error, EOFError) as error:
        raise _not_whole(path, "it is cut short, or is no tar file") from error
    except (ValueError, KeyError, TypeError, msgspec.ValidationError) as error:
        raise _not_whole(path, "its manifest cannot be read") from error
    except DamagedError as error:
        raise _not_whole(path, str(error)) from error
    return manifest


def _read_manifest(path: Path) -> Manifest:
    content = json.loads(path.read_text())
    # First, since a later format's manifest may have another shape.
    if content["format"] > FORMAT:
        raise UserError(NEWER_BACKUP)
    return msgspec.convert(content, Manifest)


def _compare_checksums(manifest: Manifest, found: dict[str, str]) -> None:
    expected = manifest.sha256
    if expected is None:
        if manifest.format > 1:
            raise DamagedError("its manifest cannot be read")
        return
    for name in sorted(expected.keys() | found.keys()):
        if expected.get(name) != found.get(name):
            raise DamagedError(f"{name} is missing, or does not match its checksum")


def _not_whole(path: Path, cause: str) -> UserError:
    return UserError(f"{path} is not a whole backup of a site: {cause}. Nothing was changed.")


def _extract(path: Path, folder: Path) -> dict[str, str]:
    """Plain files alone, and only inside the folder. Returns their checksums."""
    checksums = {}
    with tarfile.open(path) as tar:
        for member in tar:
            name = PurePosixPath(member.name)
            if member.isdir():
                continue
            source = tar.extractfile(member) if member.isfile() else None
            if source is None or name.is_absolute() or ".." in name.parts:
                raise DamagedError(f"it holds {member.name}, which no backup has")
            target = folder / name
            target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            target.touch(mode=0o600)
            with target.open("wb") as out:
                checksums[str(name)] = _checksum(source, member.size, copy_to=out)
        # Python takes a cut between two files, or a damaged header, for the archive's end.
        tar.fileobj.seek(tar.offset)
        if tar.fileobj.read(len(END_OF_TAR)) != END_OF_TAR:
            raise DamagedError("it is cut short or damaged")
    return checksums

"""A backup's file: a tar of files and a manifest with their checksums."""

import gzip
import hashlib
import io
import json
import lzma
import tarfile
import zlib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import IO, Any

from verbetacao.core.errors import UserError

FORMAT = 2  # 1 had no checksums
MANIFEST = "manifest.json"
CHUNK = 2**20


class DamagedError(Exception):
    pass


def write(out: IO[bytes], files: Mapping[str, Path], manifest: dict[str, Any]) -> None:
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
                checksums[name] = _copy(file, member.size)
                file.seek(0)
                tar.addfile(member, file)
        content = json.dumps(manifest | {"format": FORMAT, "sha256": checksums}, indent=1).encode()
        member = tarfile.TarInfo(MANIFEST)
        member.size = len(content)
        tar.addfile(member, io.BytesIO(content))


def _copy(source: IO[bytes], size: int, target: IO[bytes] | None = None) -> str:
    """Returns the checksum of what was read."""
    checksum = hashlib.sha256()
    for start in range(0, size, CHUNK):
        chunk = source.read(min(CHUNK, size - start))
        checksum.update(chunk)
        if target:
            target.write(chunk)
    return checksum.hexdigest()


def unpack(path: Path, folder: Path) -> dict[str, Any]:
    """Returns the manifest, once every file has been found whole."""
    if not path.is_file():
        raise UserError(f"There is no file at {path}.")
    try:
        checksums = _extract(path, folder)
        if not checksums.pop(MANIFEST, None):
            raise DamagedError("it has no manifest")
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_text())
        if manifest["format"] > FORMAT:
            raise UserError("The backup is from a newer version of Verbetação. Upgrade, and then restore it.")
        if manifest["format"] > 1 or "sha256" in manifest:
            differing = sorted({name for name, _checksum in manifest["sha256"].items() ^ checksums.items()})
            if differing:
                raise DamagedError(f"{differing[0]} is missing, or does not match its checksum")
    except (tarfile.TarError, gzip.BadGzipFile, lzma.LZMAError, zlib.error, EOFError) as error:
        raise _not_whole(path, "it is cut short, or is no tar file") from error
    except (ValueError, KeyError, TypeError) as error:
        raise _not_whole(path, "its manifest cannot be read") from error
    except DamagedError as error:
        raise _not_whole(path, str(error)) from error
    return manifest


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
            (folder / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            (folder / name).touch(mode=0o600)
            with (folder / name).open("wb") as target:
                checksums[str(name)] = _copy(source, member.size, target)
        # Python takes a cut between two files, or a damaged header, for the archive's end.
        tar.fileobj.seek(tar.offset)
        if tar.fileobj.read(2 * tarfile.BLOCKSIZE) != bytes(2 * tarfile.BLOCKSIZE):
            raise DamagedError("it is cut short or damaged")
    return checksums

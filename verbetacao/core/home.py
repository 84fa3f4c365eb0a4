"""Where a site keeps its things."""

import hashlib
import os
import secrets
from pathlib import Path

import platformdirs
from filelock import FileLock


def home() -> Path:
    folder = os.environ.get("VERBETACAO_HOME") or platformdirs.user_data_dir("verbetacao")
    return Path(folder).expanduser().resolve()


def site_id(folder: Path | None = None) -> str:
    """Tells apart the sites on one machine."""
    return hashlib.sha256(bytes(folder or home())).hexdigest()[:12]


def socket_folder() -> Path:
    """Not in the home: a socket's path holds about 100 bytes. Not TMPDIR: every process must agree on it."""
    return Path("/tmp") / f"verbetacao-{os.geteuid()}-{site_id()}"  # noqa: S108 (made private before use)


def read_or_create_secret_key() -> str:
    """The first call also creates the home itself."""
    path = home() / "secret_key"
    if not path.exists():
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home() / "secret_key.lock"):
            if not path.exists():  # another process may have held the lock first
                _write_new_key(path)
    return path.read_text()


def _write_new_key(path: Path) -> None:
    draft = path.with_suffix(".new")
    draft.touch(mode=0o600)
    draft.write_text(secrets.token_urlsafe(50))
    draft.replace(path)

"""A site's own PostgreSQL and Redis. The first command to need them starts them, and the last one stops them."""

import fcntl
import os
import pwd
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg
from django.conf import settings
from django.db import connections
from filelock import FileLock

from verbetacao.core.errors import UserError
from verbetacao.core.home import home, socket_folder
from verbetacao.local.binaries import program
from verbetacao.local.processes import Daemon, stop, wait_until

POSTGRES = Daemon("postgres")
REDIS = Daemon("redis")
POSTGRES_SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    "shared_buffers": "512MB",
    "work_mem": "32MB",
    "max_wal_size": "2GB",
    "random_page_cost": "1.1",
    "wal_level": "minimal",
    "max_wal_senders": "0",
    "wal_init_zero": "off",
    "default_toast_compression": "lz4",
    "jit": "off",
    "io_method": "sync",
    "dynamic_shared_memory_type": "mmap",
    "log_checkpoints": "off",
    # Statements and their details hold decisions' text and password hashes.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}


def _control() -> FileLock:
    (home() / "run").mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(home() / "run" / "control.lock")


@contextmanager
def in_use() -> Iterator[None]:
    """Each user of the servers holds a shared lock, which the system frees even if it is killed."""
    with _control():
        users = (home() / "run" / "users.lock").open("w")
        fcntl.flock(users, fcntl.LOCK_SH)
    try:
        start(redis=False)
        yield
    finally:
        connections.close_all()
        with _control(), users:
            try:
                fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                pass
            else:
                stop([Daemon(path.stem) for path in (home() / "run").glob("service-*.pid")] + [REDIS])
                stop([POSTGRES], signal.SIGINT, patience=120)
                shutil.rmtree(socket_folder(), ignore_errors=True)


def start(redis: bool) -> None:
    """Start whichever is not running."""
    with _control():
        if settings.LOCAL_DATABASE and not POSTGRES.find():
            _start_postgres()
        if redis and settings.LOCAL_REDIS and not REDIS.find():
            socket = _private(socket_folder()) / "redis.sock"
            options = ["--port", "0", "--unixsocket", str(socket), "--unixsocketperm", "700", "--save", ""]
            with _log("redis").open("a") as log:
                REDIS.start(
                    [program("redis-server"), *options], cwd=socket.parent, stdout=log, stderr=log, **_account()
                )
            if not wait_until(socket.exists, 10):
                raise UserError(f"Redis did not start. See {_log('redis')}.")


def _account() -> dict[str, Any]:
    """PostgreSQL refuses to run as root."""
    if os.geteuid():
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _private(folder: Path) -> Path:
    """The folder, made if need be, open to the servers' account alone."""
    owner = _account().get("user", os.geteuid())
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.is_symlink() or folder.stat().st_uid not in (owner, os.geteuid()):
        raise UserError(f"{folder} belongs to another user. Run as that user, or use another VERBETACAO_HOME.")
    os.chown(folder, owner, -1)
    folder.chmod(0o700)
    return folder


def _log(name: str) -> Path:
    return home() / "run" / f"{name}.log"


def _in_cluster(cluster: Path) -> tuple[str, dict[str, Any]]:
    """How PostgreSQL is to name its folder, and how to launch it there.

    `nobody` may be unable to walk down to a folder in root's home. Started inside it, it has no need to.
    """
    name = "/proc/self/cwd" if _account() and Path("/proc/self/cwd").exists() else str(cluster)
    return name, {"cwd": cluster, "env": {"PATH": os.defpath, "LC_ALL": "C"}, **_account()}


def _create_cluster(cluster: Path) -> None:
    # Built aside and then renamed, so that an interrupted first start leaves no half-made cluster.
    draft = cluster.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    name, launch = _in_cluster(_private(draft))
    # Under the plain C locale, text functions take accented letters for punctuation.
    locale = ["--encoding=UTF8", "--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=pt-BR"]
    steps: list[list[str | Path]] = [
        [program("initdb"), "-D", name, "--username=verbetacao", "--auth=trust", *locale],
        [program("postgres"), "--single", "-D", name, "postgres"],
    ]
    for step in steps:
        done = subprocess.run(
            step, input="CREATE DATABASE verbetacao\n", capture_output=True, text=True, check=False, **launch
        )
        if done.returncode:
            raise UserError(f"The database could not be created: {' '.join(done.stderr.split())}")
    draft.rename(cluster)


def _start_postgres() -> None:
    cluster = home() / "postgres"
    if not cluster.exists():
        _create_cluster(cluster)
    name, launch = _in_cluster(_private(cluster))
    options = [f"--{key}={value}" for key, value in POSTGRES_SETTINGS.items()]
    command: list[str | Path] = [program("postgres"), "-D", name, "-k", _private(socket_folder()), *options]
    # After a crash, the old server's last processes can take a moment to let go of the folder.
    for _ in range(5):
        with _log("postgres").open("a") as log:
            POSTGRES.start(command, stdout=log, stderr=log, **launch)
        wait_until(lambda: _answers() or not POSTGRES.find(), 300)
        if wait_until(_answers, 1):
            return
    raise UserError(f"PostgreSQL did not start. See {_log('postgres')}.")


def _answers() -> bool:
    try:
        psycopg.connect(host=str(socket_folder()), port=5432, user="verbetacao", dbname="postgres").close()
    except psycopg.OperationalError:
        return False
    return True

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
from typing import IO, Any

import psycopg
from django.conf import settings
from django.db import connections
from filelock import FileLock

from verbetacao.core.errors import UserError
from verbetacao.core.home import home, socket_folder
from verbetacao.local.binaries import program
from verbetacao.local.processes import Daemon, run_folder, stop, wait_until

POSTGRES = Daemon("postgres")
REDIS = Daemon("redis")
POSTGRES_STARTING_ATTEMPTS = 5
POSTGRES_STARTING_SECONDS = 300  # recovery after a crash can be slow
POSTGRES_STOPPING_SECONDS = 120
REDIS_STARTING_SECONDS = 10
# Under the plain C locale, text functions take accented letters for punctuation.
LOCALE_OPTIONS = ["--encoding=UTF8", "--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=pt-BR"]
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


@contextmanager
def in_use() -> Iterator[None]:
    """Starts PostgreSQL if need be. On leaving, stops everything unless another command is still using it.

    Each user of the servers holds a shared lock, which the system frees even if that user is killed.
    """
    with _control_lock():
        users_lock = (run_folder() / "users.lock").open("w")
        fcntl.flock(users_lock, fcntl.LOCK_SH)
    try:
        start(redis=False)
        yield
    finally:
        connections.close_all()
        with _control_lock(), users_lock:
            if _try_lock_alone(users_lock):
                _stop_everything()


def start(redis: bool) -> None:
    """Start PostgreSQL, and Redis if asked, unless they are running or the site uses servers from elsewhere."""
    with _control_lock():
        if settings.LOCAL_DATABASE and not POSTGRES.find():
            _start_postgres()
        if redis and settings.LOCAL_REDIS and not REDIS.find():
            _start_redis()


def _control_lock() -> FileLock:
    """Whoever starts or stops a server holds this."""
    run_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(run_folder() / "control.lock")


def _try_lock_alone(users_lock: IO[str]) -> bool:
    try:
        fcntl.flock(users_lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _stop_everything() -> None:
    # An `up` that was killed leaves its services running.
    services = [Daemon(path.stem) for path in run_folder().glob("service-*.pid")]
    stop([*services, REDIS])
    stop([POSTGRES], signal.SIGINT, patience=POSTGRES_STOPPING_SECONDS)
    shutil.rmtree(socket_folder(), ignore_errors=True)


def _start_redis() -> None:
    socket = _make_private(socket_folder()) / "redis.sock"
    options = ["--port", "0", "--unixsocket", str(socket), "--unixsocketperm", "700", "--save", ""]
    command: list[str | Path] = [program("redis-server"), *options]
    with _log_file(REDIS).open("a") as log:
        REDIS.start(command, cwd=socket.parent, stdout=log, stderr=log, **_account_options())
    if not wait_until(socket.exists, REDIS_STARTING_SECONDS):
        raise UserError(f"Redis did not start. See {_log_file(REDIS)}.")


def _start_postgres() -> None:
    cluster = home() / "postgres"
    if not cluster.exists():
        _create_cluster(cluster)
    _make_private(cluster)
    sockets = _make_private(socket_folder())
    options = [f"--{key}={value}" for key, value in POSTGRES_SETTINGS.items()]
    command: list[str | Path] = [program("postgres"), "-D", _cluster_argument(cluster), "-k", sockets, *options]
    # After a crash, the old server's last processes can take a moment to let go of the folder.
    for _attempt in range(POSTGRES_STARTING_ATTEMPTS):
        with _log_file(POSTGRES).open("a") as log:
            POSTGRES.start(command, stdout=log, stderr=log, **_launch_options(cluster))
        wait_until(lambda: _postgres_answers() or not POSTGRES.find(), POSTGRES_STARTING_SECONDS)
        if wait_until(_postgres_answers, seconds=1):
            return
    raise UserError(f"PostgreSQL did not start. See {_log_file(POSTGRES)}.")


def _postgres_answers() -> bool:
    try:
        psycopg.connect(host=str(socket_folder()), port=5432, user="verbetacao", dbname="postgres").close()
    except psycopg.OperationalError:
        return False
    return True


def _create_cluster(cluster: Path) -> None:
    """A cluster is PostgreSQL's data folder."""
    # Built aside and then renamed, so that an interrupted first start leaves no half-made cluster.
    draft = cluster.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    _make_private(draft)
    folder = _cluster_argument(draft)
    _run_in_cluster(draft, [program("initdb"), "-D", folder, "--username=verbetacao", "--auth=trust", *LOCALE_OPTIONS])
    _run_in_cluster(draft, [program("postgres"), "--single", "-D", folder, "postgres"], "CREATE DATABASE verbetacao\n")
    draft.rename(cluster)


def _run_in_cluster(cluster: Path, command: list[str | Path], sql: str = "") -> None:
    done = subprocess.run(command, input=sql, capture_output=True, text=True, check=False, **_launch_options(cluster))
    if done.returncode:
        raise UserError(f"The database could not be created: {' '.join(done.stderr.split())}")


def _cluster_argument(cluster: Path) -> str:
    """How PostgreSQL is to name its folder, in which `_launch_options` starts it.

    `nobody` may be unable to walk down to a folder in root's home. Started inside it, it has no need to.
    """
    if _is_root() and Path("/proc/self/cwd").exists():
        return "/proc/self/cwd"
    return str(cluster)


def _launch_options(cluster: Path) -> dict[str, Any]:
    """For `subprocess`."""
    return {"cwd": cluster, "env": {"PATH": os.defpath, "LC_ALL": "C"}, **_account_options()}


def _account_options() -> dict[str, Any]:
    """For `subprocess`. PostgreSQL refuses to run as root, so root's servers run as `nobody`."""
    if not _is_root():
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _is_root() -> bool:
    return os.geteuid() == 0


def _make_private(folder: Path) -> Path:
    """Creates the folder if need be, and opens it to the servers' account alone."""
    owner = _account_options().get("user", os.geteuid())
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.is_symlink() or folder.stat().st_uid not in (owner, os.geteuid()):
        raise UserError(f"{folder} belongs to another user. Run as that user, or use another VERBETACAO_HOME.")
    os.chown(folder, owner, -1)
    folder.chmod(0o700)
    return folder


def _log_file(server: Daemon) -> Path:
    return run_folder() / f"{server.name}.log"

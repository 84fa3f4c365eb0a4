"""Keep every part of a site running on this machine."""

import os
import socket
import time
from collections.abc import Callable
from http.client import HTTPConnection
from typing import NoReturn

from django.db import connection
from filelock import FileLock, Timeout

from verbetacao.core.errors import UserError
from verbetacao.core.home import home
from verbetacao.jobs.models import Process
from verbetacao.local import servers, services
from verbetacao.local.processes import Daemon, stop

HOST = "127.0.0.1"
STARTING_SECONDS = 120
# Editors come first when the cores are few.
NICENESS = {"worker": 5, "trainer": 10, "gpu": 10}


def supervise(port: int, log_changes: Callable[[], None], warn: Callable[[str], None]) -> None:
    """Returns on Ctrl-C, with everything stopped."""
    daemons = {name: Daemon(f"service-{name}") for name in services.available()}
    try:
        lock = FileLock(home() / "run" / "up.lock").acquire(blocking=False)
    except Timeout:
        raise UserError(f"The site in {home()} is already running.") from None
    with lock:
        stop(list(daemons.values()))  # left behind, if the last `up` was killed
        _check_free(port)
        try:
            _keep_running(daemons, port, log_changes, warn)
        except KeyboardInterrupt:
            pass
        finally:
            stop(list(daemons.values()))


def _keep_running(
    daemons: dict[str, Daemon], port: int, log_changes: Callable[[], None], warn: Callable[[str], None]
) -> NoReturn:
    def start(name: str) -> None:
        daemons[name].start(services.command(name, f"{HOST}:{port}"))
        if process := daemons[name].find():
            process.nice(max(os.nice(0), NICENESS.get(name, 0)))

    servers.start(redis=True)
    Process.objects.all().delete()
    services.schedule()
    for name in daemons:
        start(name)
    deadline = time.monotonic() + STARTING_SECONDS
    while not _healthy(port):
        stopped = [name for name, daemon in daemons.items() if not daemon.find()]
        if stopped or time.monotonic() > deadline:
            raise UserError(f"The site did not start ({', '.join(stopped) or 'timed out'}). See the messages above.")
        time.sleep(0.2)
    log_changes()
    connection.close()
    while True:
        time.sleep(2)
        try:
            servers.start(redis=True)
            for name in [name for name, daemon in daemons.items() if not daemon.find()]:
                warn(f"The {name} process stopped; starting it again.")
                start(name)
        except (UserError, OSError) as error:
            warn(str(error))


def _check_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError):
        raise UserError(f"Port {port} is not available. Choose another with --port.") from None


def _healthy(port: int) -> bool:
    web = HTTPConnection(HOST, port, timeout=10)
    try:
        web.request("GET", "/health")
        return web.getresponse().status == 200
    except OSError:
        return False
    finally:
        web.close()

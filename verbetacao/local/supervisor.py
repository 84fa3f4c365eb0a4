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
from verbetacao.local.processes import Daemon, run_folder, stop

HOST = "127.0.0.1"
STARTING_SECONDS = 120
SECONDS_BETWEEN_CHECKS = 2
# Editors come first when the cores are few.
NICENESS = {"worker": 5, "trainer": 10, "gpu": 10}


def supervise(port: int, on_ready: Callable[[], None], warn: Callable[[str], None]) -> None:
    """Returns on Ctrl-C, with everything stopped."""
    try:
        lock = FileLock(run_folder() / "up.lock").acquire(blocking=False)
    except Timeout:
        raise UserError(f"The site in {home()} is already running.") from None
    site = _Services(port)
    with lock:
        site.stop()  # left behind, if the last `up` was killed
        _check_port_is_free(port)
        try:
            site.start()
            site.wait_until_healthy()
            on_ready()
            connection.close()
            site.keep_running(warn)
        except KeyboardInterrupt:
            pass
        finally:
            site.stop()


class _Services:
    """The web server, the workers and beat."""

    def __init__(self, port: int) -> None:
        self._port = port
        self._daemons = {name: Daemon(f"service-{name}") for name in services.available()}

    def start(self) -> None:
        servers.start(redis=True)
        Process.objects.all().delete()  # or the last run's reports would pass for this one's
        services.create_schedules()
        for name in self._daemons:
            self._start_one(name)

    def stop(self) -> None:
        stop(list(self._daemons.values()))

    def wait_until_healthy(self) -> None:
        deadline = time.monotonic() + STARTING_SECONDS
        while not _is_healthy(self._port):
            stopped = self._stopped()
            if stopped or time.monotonic() > deadline:
                cause = ", ".join(stopped) or "timed out"
                raise UserError(f"The site did not start ({cause}). See the messages above.")
            time.sleep(0.2)

    def keep_running(self, warn: Callable[[str], None]) -> NoReturn:
        while True:
            time.sleep(SECONDS_BETWEEN_CHECKS)
            try:
                servers.start(redis=True)
                for name in self._stopped():
                    warn(f"The {name} process stopped; starting it again.")
                    self._start_one(name)
            except (UserError, OSError) as error:
                warn(str(error))

    def _stopped(self) -> list[str]:
        return [name for name, daemon in self._daemons.items() if not daemon.find()]

    def _start_one(self, name: str) -> None:
        daemon = self._daemons[name]
        daemon.start(services.command(name, bind=f"{HOST}:{self._port}"))
        if process := daemon.find():
            own_niceness = os.nice(0)  # only root could go below it
            process.nice(max(own_niceness, NICENESS.get(name, 0)))


def _check_port_is_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError):
        raise UserError(f"Port {port} is not available. Choose another with --port.") from None


def _is_healthy(port: int) -> bool:
    web = HTTPConnection(HOST, port, timeout=10)
    try:
        web.request("GET", "/health")
        return web.getresponse().status == 200
    except OSError:
        return False
    finally:
        web.close()

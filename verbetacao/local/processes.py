"""Background processes that any command of a site can find again, even after their parent was killed."""

import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from verbetacao.core.home import home

POLLING_SECONDS = 0.02
START_TIME_TOLERANCE = 2  # seconds
KILLING_SECONDS = 5


def run_folder() -> Path:
    """Of the site's process ids, locks and server logs."""
    return home() / "run"


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    """Returns whether it came true in time."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(POLLING_SECONDS)
    return True


def _is_running(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            return True
        process.wait(0)  # collects it, if it is our child
    return False


@dataclass(frozen=True)
class Daemon:
    """A process that is known by its name, through a file that holds its id and its start time."""

    name: str

    @property
    def _pid_file(self) -> Path:
        return run_folder() / f"{self.name}.pid"

    def find(self) -> psutil.Process | None:
        with suppress(OSError, ValueError, psutil.Error):
            pid, start_time = self._pid_file.read_text().split()
            process = psutil.Process(int(pid))
            # Process ids are reused, so the start time must agree too.
            is_the_same = abs(_start_time(process) - float(start_time)) < START_TIME_TOLERANCE
            if is_the_same and _is_running(process):
                return process
        return None

    def start(self, command: Sequence[str | Path], **options: Any) -> None:
        # In a session of its own, so that Ctrl-C reaches only the command, which then stops things in order.
        process = psutil.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options)
        self._pid_file.write_text(f"{process.pid} {_start_time(process)}")


def _start_time(process: psutil.Process) -> float:
    """Since boot, which setting the clock does not change."""
    return float(process.create_time() - psutil.boot_time())


def stop(daemons: Sequence[Daemon], request: signal.Signals = signal.SIGTERM, patience: float = 5) -> None:
    """Ask them to end, and kill what is left of them and their children after `patience` seconds."""
    with_children = []
    for daemon in daemons:
        if process := daemon.find():
            with suppress(psutil.Error):
                with_children += [process, *process.children(recursive=True)]
                process.send_signal(request)

    def all_ended() -> bool:
        return not any(map(_is_running, with_children))

    if wait_until(all_ended, patience):
        return
    for process in with_children:
        with suppress(psutil.Error):
            process.kill()
    wait_until(all_ended, KILLING_SECONDS)

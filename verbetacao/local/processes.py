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


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def _running(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            return True
        process.wait(0)  # collects it, if it is our child
    return False


@dataclass(frozen=True)
class Daemon:
    name: str

    @property
    def _record(self) -> Path:
        return home() / "run" / f"{self.name}.pid"

    def find(self) -> psutil.Process | None:
        with suppress(OSError, ValueError, psutil.Error):
            pid, started = self._record.read_text().split()
            process = psutil.Process(int(pid))
            # Process ids are reused, so the start time must agree too.
            if abs(_started(process) - float(started)) < 2 and _running(process):
                return process
        return None

    def start(self, command: Sequence[str | Path], **options: Any) -> None:
        # In a session of its own, so that Ctrl-C reaches only the command, which then stops things in order.
        process = psutil.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options)
        self._record.write_text(f"{process.pid} {_started(process)}")


def _started(process: psutil.Process) -> float:
    """Since boot, which setting the clock does not change."""
    return float(process.create_time() - psutil.boot_time())


def stop(daemons: Sequence[Daemon], request: signal.Signals = signal.SIGTERM, patience: float = 5) -> None:
    """Ask them to end, and kill what is left of them and their children after `patience` seconds."""
    family = []
    for process in filter(None, (daemon.find() for daemon in daemons)):
        with suppress(psutil.Error):
            family += [process, *process.children(recursive=True)]
            process.send_signal(request)
    if not wait_until(lambda: not any(map(_running, family)), patience):
        for process in family:
            with suppress(psutil.Error):
                process.kill()
        wait_until(lambda: not any(map(_running, family)), 5)

"""A whole site in real processes, for the tests and the benchmarks."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path
from urllib.request import Request, urlopen

import psutil

from verbetacao.core.home import site_id
from verbetacao.local.processes import wait_until

NOT_INHERITED = ("DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE")
READY = "running at"  # in what `up` prints


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


class Site:
    def __init__(self, home, program=(sys.executable, "-m", "verbetacao"), **environment):
        self.home = Path(home)
        self.program = list(program)
        self.process = None
        self.home.mkdir(parents=True, exist_ok=True)
        inherited = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
        self._launch_options = {
            "env": inherited | {"VERBETACAO_HOME": str(self.home)} | environment,
            "cwd": self.home,
            "text": True,
        }
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.address = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()
        for process in self.survivors():
            process.kill()

    def _command_line(self, *arguments):
        return [*self.program, *map(str, arguments)]

    def run(self, *arguments, check=True):
        done = subprocess.run(self._command_line(*arguments), capture_output=True, **self._launch_options)
        if check:
            assert done.returncode == 0, done.stderr
        return done

    def start(self, *arguments, output=subprocess.DEVNULL):
        """As `run`, without waiting for the command to end."""
        return subprocess.Popen(self._command_line(*arguments), stdout=output, stderr=output, **self._launch_options)

    def python(self, code):
        """Run code inside the site, and return what it prints."""
        return self.run("shell", "-v0", "-c", code).stdout.strip()

    def up(self, command="up"):
        """Returns the link that creates the first administrator, if one is printed."""
        log = self.home / "up.log"
        with log.open("w") as out:
            self.process = self.start(command, "--port", self.port, output=out)
        wait_until(lambda: READY in log.read_text() or self.process.poll() is not None, 180)
        printed = log.read_text()
        assert READY in printed, printed
        link = re.search(r"http\S+/setup/\S+", printed)
        return link[0] if link else None

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
            self.process.wait(60)

    def get(self, path, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        with urlopen(Request(self.address + path, headers=headers)) as response:
            return json.load(response)

    def survivors(self):
        """Every process that is still running in the site's folder, or in that of its sockets."""
        in_socket_folders_name = site_id(self.home.resolve())
        survivors = []
        for process in psutil.process_iter(["cwd", "status"]):
            folder = process.info["cwd"] or ""
            is_ours = folder.startswith(str(self.home)) or in_socket_folders_name in folder
            if is_ours and process.info["status"] != psutil.STATUS_ZOMBIE:
                survivors.append(process)
        return survivors

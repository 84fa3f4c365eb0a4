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


def write_rows(path, rows):
    path.write_text("".join(json.dumps(each) + "\n" for each in rows))
    return path


class Site:
    def __init__(self, home, program=(sys.executable, "-m", "verbetacao"), **environment):
        self.home = Path(home)
        self.program = list(program)
        self.process = None
        self.home.mkdir(parents=True, exist_ok=True)
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name not in ("DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE")
        }
        self.launch = {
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

    def run(self, *arguments, check=True):
        done = subprocess.run([*self.program, *map(str, arguments)], capture_output=True, **self.launch)
        assert not (check and done.returncode), done.stderr
        return done

    def start(self, *arguments):
        return subprocess.Popen(
            [*self.program, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **self.launch
        )

    def python(self, code):
        """Run code inside the site, and return what it prints."""
        return self.run("shell", "-v0", "-c", code).stdout.strip()

    def up(self, command="up"):
        """Returns the link that creates the first administrator, if one is printed."""
        log = self.home / "up.log"
        with log.open("w") as out:
            self.process = subprocess.Popen(
                [*self.program, command, "--port", str(self.port)], stdout=out, stderr=out, **self.launch
            )
        wait_until(lambda: "running at" in log.read_text() or self.process.poll() is not None, 180)
        assert "running at" in log.read_text(), log.read_text()
        return next(iter(re.findall(r"http\S+/setup/\S+", log.read_text())), None)

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
            self.process.wait(60)

    def get(self, path, token=None):
        with urlopen(
            Request(self.address + path, headers={"Authorization": f"Bearer {token}"} if token else {})
        ) as response:
            return json.load(response)

    def survivors(self):
        """Every process that is still running in the site's folder, or with its sockets."""
        site = site_id(self.home.resolve())
        found = psutil.process_iter(["cwd", "status"])
        return [
            each
            for each in found
            if each.info["status"] != "zombie"
            and ((cwd := each.info["cwd"] or "").startswith(str(self.home)) or site in cwd)
        ]

import secrets
import subprocess
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connection

from verbetacao.core.commands import SiteCommand
from verbetacao.local import servers, services


class Command(SiteCommand):
    help = "Run one part of a site in the foreground, as a container or another machine does."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("part", choices=services.SERVICES)
        parser.add_argument("--bind", default="127.0.0.1:8000", help="the web server's address")

    def handle(self, part: str, bind: str, **options: Any) -> None:
        servers.start(redis=True)
        if part == "beat":
            services.create_schedules()
        if part == "web":
            port = bind.split(":")[-1]
            address = settings.SITE_URL or f"http://localhost:{port}"
            print(services.announcement(address), flush=True)
        connection.close()
        command = services.command(part, bind, label=secrets.token_hex(2))
        with subprocess.Popen(command) as process:
            try:
                process.wait()
            except KeyboardInterrupt:
                process.terminate()
                process.wait()
        sys.exit(process.returncode)

from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from verbetacao.core.commands import SiteCommand
from verbetacao.local import services
from verbetacao.local.supervisor import HOST, supervise


class Command(SiteCommand):
    help = "Run the site, its workers and its scheduler on this machine until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, port: int, **options: Any) -> None:
        address = settings.SITE_URL or f"http://{HOST}:{port}"

        def announce() -> None:
            print(services.announcement(address), flush=True)

        supervise(port, on_ready=announce, warn=self.stderr.write)

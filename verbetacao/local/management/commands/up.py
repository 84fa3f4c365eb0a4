from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from verbetacao.accounts import links
from verbetacao.commands import SiteCommand
from verbetacao.local.supervisor import HOST, supervise


class Command(SiteCommand):
    help = "Run the site, its workers and its scheduler on this machine until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, port: int, **options: Any) -> None:
        address = settings.SITE_URL or f"http://{HOST}:{port}"

        def announce() -> None:
            lines = [f"Verbetação is running at {address}/ with its data in {settings.HOME}. Ctrl-C stops it."]
            if links.needs_setup():
                lines += ["Open this link to create the first administrator:", address + links.setup_path()]
            self.stdout.write("\n".join(lines))
            self.stdout.flush()

        supervise(port, announce, self.stderr.write)

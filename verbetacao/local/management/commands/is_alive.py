import socket
from argparse import ArgumentParser
from typing import Any

from verbetacao.core.commands import SiteCommand
from verbetacao.core.errors import UserError
from verbetacao.jobs.models import Process
from verbetacao.local.services import WORKERS


class Command(SiteCommand):
    help = "For health checks: fail unless beat, or this machine's worker of this kind, has reported lately."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("part", choices=[*WORKERS, "beat"])

    def handle(self, part: str, **options: Any) -> None:
        processes = Process.objects.filter(name__startswith=part)
        if part != "beat":
            processes = processes.filter(name__endswith=socket.gethostname())
        if not any(process.alive for process in processes):
            raise UserError(f"No {part} has reported lately.")

from argparse import ArgumentParser
from typing import Any

from verbetacao.accounts.models import Scope
from verbetacao.accounts.tokens import create_token
from verbetacao.core.commands import SiteCommand


class Command(SiteCommand):
    help = "Print a new API token. It cannot be shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="who or what will use it")
        parser.add_argument("--scope", choices=Scope.values, default=Scope.READ.value, help="read, unless told")

    def handle(self, name: str, scope: str, **options: Any) -> None:
        self.stdout.write(create_token(name, scope))

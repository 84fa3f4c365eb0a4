from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from verbetacao.accounts.links import password_path
from verbetacao.accounts.models import User
from verbetacao.core.commands import SiteCommand
from verbetacao.core.errors import UserError


class Command(SiteCommand):
    help = "Print a one-time link with which a person chooses a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, username: str, **options: Any) -> None:
        user = User.objects.filter(username__iexact=username).first()
        if not user:
            raise UserError(f"Nobody has the username “{username}”.")
        address = settings.SITE_URL or "http://127.0.0.1:8000"
        self.stdout.write(address + password_path(user))

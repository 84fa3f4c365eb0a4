from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from verbetacao.core.commands import SiteCommand
from verbetacao.core.errors import UserError
from verbetacao.local.backups import restoring


class Command(SiteCommand):
    help = "Make this site the one in a backup. The site must not be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="replace the data that this site has")

    def handle(self, file: Path, overwrite: bool, **options: Any) -> None:
        carried_over = restoring.restore(file.resolve(), overwrite)
        self.stdout.write(f"Restored {file}.")
        if carried_over:
            self.stdout.write(
                "The seals, revoked tokens and deactivated people of the site that it replaced still stand."
            )
        else:
            self.note(
                "Warning: any seal imposed after this backup was made is missing, so a decision that is now under "
                "secrecy may be public here. Import the later seals before starting the site. "
                "Tokens revoked and people deactivated since then work again."
            )
        self._prepare_model()

    def _prepare_model(self) -> None:
        """Loads the restored model, which trains one if the backup has none that this version can use."""
        # Imported here, so that `--help` does not wait for the engine to load.
        from verbetacao.learning.suggesting import serving

        with suppress(UserError):  # it has no model, or nothing to train one on
            serving.engine_for_command()

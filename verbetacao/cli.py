"""The `verbetacao` program: Django's commands, with the database started and migrated around them."""

import os
import signal
import sys
from contextlib import ExitStack
from importlib.metadata import version

from verbetacao.core.errors import UserError
from verbetacao.core.home import home

HELP = """\
Usage: verbetacao COMMAND [OPTIONS]

  up                 Run the site, its workers and its scheduler until Ctrl-C
  demo               The same, on fictional decisions in a folder of their own
  import_acordaos    Import decisions from a file
  import_verbetes    Import a vocabulary
  train              Train a model, and put it in service if it earns it
  suggest            Suggest headers for the decisions in a file, storing nothing
  export_acordaos    Write the approved decisions to a file
  export_verbetes    Write the vocabulary as SKOS
  build_hierarchy    Cluster the verbetes' concepts into categories, as a draft
  add_transformer    Fine-tune an encoder, and add it to the model if it helps
  experiment         Repeat a paper's experiment: verbert or svm-study
  backup, restore    Write everything that the site holds to a file, or read it back
  serve              Run one part of a site: web, worker, trainer, gpu or beat
  password_link      Print a link with which a person chooses a new password
  create_token       Print a new API token

`verbetacao COMMAND --help` describes a command, and `verbetacao help` lists Django's own too.
VERBETACAO_HOME names the data folder, now {home}."""
NO_DATABASE = {"help", "version", "check", "makemessages", "compilemessages", "spectacular"}
NO_MIGRATION = {"migrate", "makemigrations", "showmigrations", "restore"}


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or arguments[0] in ("-h", "--help"):
        print(HELP.format(home=home()))
        return
    if arguments[0] == "--version":
        print(version("verbetacao"))
        return
    if arguments[0] == "demo":
        os.environ.update(VERBETACAO_HOME=str(home() / "demo"), VERBETACAO_DEMO="1")
        for shared in ("DATABASE_URL", "REDIS_URL", "VERBETACAO_FILES", "VERBETACAO_BACKUPS", "VERBETACAO_URL"):
            os.environ.pop(shared, None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "verbetacao.settings"
    # As Ctrl-C does, so that the servers are stopped on the way out.
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    try:
        _run(arguments)
    except KeyboardInterrupt:
        sys.exit(130)
    except (UserError, OSError) as error:
        sys.exit(f"Error: {error}")


def _run(arguments: list[str]) -> None:
    import django
    from django.core.management import execute_from_command_line, get_commands
    from django.db import OperationalError
    from django.utils import translation

    django.setup()
    from verbetacao.local import servers, upgrade

    name = arguments[0]
    try:
        with translation.override("en"), ExitStack() as stack:
            if name in get_commands() and name not in NO_DATABASE and not {"-h", "--help"} & {*arguments}:
                stack.enter_context(servers.in_use())
                if name not in NO_MIGRATION:
                    upgrade.migrate()
            execute_from_command_line(["verbetacao", *arguments])
    except OperationalError as error:
        raise UserError(f"The database is not available: {str(error).splitlines()[0]}") from error

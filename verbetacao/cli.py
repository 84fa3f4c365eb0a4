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
COMMANDS_WITHOUT_DATABASE = {"help", "version", "check", "makemessages", "compilemessages", "spectacular"}
COMMANDS_WITHOUT_UPGRADE = {"migrate", "makemigrations", "showmigrations", "restore"}
HELP_FLAGS = {"-h", "--help"}
# Through these, the demo would reach the real site's data or take its address.
NOT_FOR_THE_DEMO = ("DATABASE_URL", "REDIS_URL", "VERBETACAO_FILES", "VERBETACAO_BACKUPS", "VERBETACAO_URL")
INTERRUPTED_STATUS = 130


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or arguments[0] in HELP_FLAGS:
        print(HELP.format(home=home()))
        return
    if arguments[0] == "--version":
        print(version("verbetacao"))
        return
    if arguments[0] == "demo":
        _switch_to_demo_folder()
    os.environ["DJANGO_SETTINGS_MODULE"] = "verbetacao.settings"
    # As Ctrl-C does, so that the servers are stopped on the way out.
    for stop_signal in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop_signal, signal.default_int_handler)
    try:
        _run_command(arguments)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED_STATUS)
    except (UserError, OSError) as error:
        sys.exit(f"Error: {error}")


def _switch_to_demo_folder() -> None:
    os.environ["VERBETACAO_HOME"] = str(home() / "demo")
    os.environ["VERBETACAO_DEMO"] = "1"
    for variable in NOT_FOR_THE_DEMO:
        os.environ.pop(variable, None)


def _run_command(arguments: list[str]) -> None:
    # Imported here, so that `--help` is quick and the settings see the environment that `main` has set.
    import django
    from django.core.management import execute_from_command_line, get_commands
    from django.db import OperationalError
    from django.utils import translation

    django.setup()
    from verbetacao.local import servers, upgrade

    name = arguments[0]
    asks_for_help = not HELP_FLAGS.isdisjoint(arguments)
    needs_database = name in get_commands() and name not in COMMANDS_WITHOUT_DATABASE and not asks_for_help
    try:
        with translation.override("en"), ExitStack() as stack:
            if needs_database:
                stack.enter_context(servers.in_use())
                if name not in COMMANDS_WITHOUT_UPGRADE:
                    upgrade.bring_up_to_date()
            execute_from_command_line(["verbetacao", *arguments])
    except OperationalError as error:
        raise UserError(f"The database is not available: {str(error).splitlines()[0]}") from error

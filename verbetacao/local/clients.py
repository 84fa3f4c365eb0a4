"""PostgreSQL's own programs, run on the site's database."""

import os
import re
import subprocess
from pathlib import Path

from django.db import connection

from verbetacao.core.errors import UserError
from verbetacao.local.binaries import program

# The environment variable by which PostgreSQL's programs take each of Django's database settings.
VARIABLES = {"HOST": "PGHOST", "PORT": "PGPORT", "USER": "PGUSER", "PASSWORD": "PGPASSWORD", "NAME": "PGDATABASE"}
_ERROR_LINE = re.compile(r"\b(?:ERROR|ERRO|FATAL|error): +(.*)")


def run_client(name: str, *arguments: str | Path) -> None:
    """The password goes by the environment, out of sight."""
    command: list[str | Path] = [program(name), *arguments]
    environment = os.environ | _connection_variables()
    done = subprocess.run(command, env=environment, capture_output=True, errors="replace", check=False)
    if done.returncode:
        raise UserError(f"{name} failed: {error_line(done.stderr)}")


def _connection_variables() -> dict[str, str]:
    database = connection.settings_dict
    variables = {variable: str(database[key]) for key, variable in VARIABLES.items() if database[key]}
    options = {f"PG{key.upper()}": str(value) for key, value in database["OPTIONS"].items()}
    return variables | options


def error_line(messages: str) -> str:
    """The error's own line. Notices come before it, and the lines after it can quote a secret decision."""
    lines = messages.strip().splitlines()
    for line in lines:
        if found := _ERROR_LINE.search(line):
            return found[1]
    return lines[-1] if lines else "it gave no reason"

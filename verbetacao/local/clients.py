"""PostgreSQL's own programs, run on the site's database."""

import os
import re
import subprocess
from pathlib import Path

from django.db import connection

from verbetacao.core.errors import UserError
from verbetacao.local.binaries import program


def run_client(name: str, *arguments: str | Path) -> None:
    """The password goes by the environment, out of sight."""
    database = connection.settings_dict
    keys = {"PGHOST": "HOST", "PGPORT": "PORT", "PGUSER": "USER", "PGPASSWORD": "PASSWORD", "PGDATABASE": "NAME"}
    given = {variable: str(database[key]) for variable, key in keys.items() if database[key]}
    given |= {f"PG{key.upper()}": str(value) for key, value in database["OPTIONS"].items()}
    done = subprocess.run(
        [program(name), *arguments], env=os.environ | given, capture_output=True, errors="replace", check=False
    )
    if done.returncode:
        raise UserError(f"{name} failed: {cause(done.stderr)}")


def cause(messages: str) -> str:
    """The error's own line. Notices come before it, and the lines after it can quote a secret decision."""
    lines = messages.strip().splitlines() or ["it gave no reason"]
    errors = (found for line in lines if (found := re.search(r"\b(?:ERROR|ERRO|FATAL|error): +(.*)", line)))
    return next((found[1] for found in errors), lines[-1])

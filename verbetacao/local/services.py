"""The command line of each long-running part of a site, for `up` and for containers alike."""

import os
import sys
from importlib.util import find_spec

from django.conf import settings

from verbetacao.accounts import links
from verbetacao.core.home import site_id
from verbetacao.learning.training import schedule as retraining
from verbetacao.local.backups import making

SERVICES = ("web", "worker", "trainer", "gpu", "beat")
# Queues and threads. Threads rather than forks, which CUDA does not survive; the engine's loops release the GIL.
WORKERS = {"worker": ("default", 4), "trainer": ("training", 1), "gpu": ("gpu", 1)}


def available() -> list[str]:
    return [name for name in SERVICES if name != "gpu" or find_spec("torch")]


def command(service: str, bind: str, label: str = "") -> list[str]:
    python = [sys.executable, "-P", "-m"]
    if service == "web":
        workers = os.environ.get("WEB_CONCURRENCY") or str(min(max(os.cpu_count() or 1, 2), 6))
        options = ["--bind", bind, "--workers", workers, "--threads", "4", "--graceful-timeout", "3"]
        return [*python, "gunicorn", "verbetacao.wsgi", *options, "--no-control-socket", "--log-level", "warning"]
    celery = [*python, "celery", "--quiet", "--app", "verbetacao.celery"]
    if service == "beat":
        return [*celery, "beat", "--max-interval", "5"]
    queue, threads = WORKERS[service]
    name = f"{service}-{label or site_id()[:4]}@%h"
    options = ["--queues", queue, "--pool", "threads", "--concurrency", str(threads), "--hostname", name]
    return [*celery, "worker", *options, "--heartbeat-interval", "10", "--without-gossip", "--without-mingle"]


def schedule() -> None:
    """Before beat starts: make the nightly jobs' schedules, if they are not there."""
    making.schedule()
    retraining.task()


def announcement(address: str) -> str:
    lines = [f"Verbetação is running at {address}/ with its data in {settings.HOME}. Ctrl-C stops it."]
    if links.needs_setup():
        lines += ["Open this link to create the first administrator:", address + links.setup_path()]
    return "\n".join(lines)

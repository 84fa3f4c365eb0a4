"""The command line of each long-running part of a site, for `up` and for containers alike."""

import os
import sys
from importlib.util import find_spec
from typing import NamedTuple

from django.conf import settings

from verbetacao.accounts import links
from verbetacao.core.home import site_id
from verbetacao.learning.training import schedule as retraining
from verbetacao.local.backups import making


class Worker(NamedTuple):
    queue: str
    threads: int  # rather than forks, which CUDA does not survive; the engine's loops release the GIL


SERVICES = ("web", "worker", "trainer", "gpu", "beat")
WORKERS = {
    "worker": Worker(queue="default", threads=4),
    "trainer": Worker(queue="training", threads=1),
    "gpu": Worker(queue="gpu", threads=1),
}
FEWEST_WEB_PROCESSES = 2
MOST_WEB_PROCESSES = 6
PYTHON_MODULE = [sys.executable, "-P", "-m"]
CELERY = [*PYTHON_MODULE, "celery", "--quiet", "--app", "verbetacao.celery"]


def available() -> list[str]:
    return [name for name in SERVICES if name != "gpu" or find_spec("torch")]


def command(service: str, bind: str, label: str = "") -> list[str]:
    """`bind` is the web server's address. `label` tells apart workers of one kind on one machine."""
    if service == "web":
        return _web_command(bind)
    if service == "beat":
        return [*CELERY, "beat", "--max-interval", "5"]
    return _worker_command(service, label or site_id()[:4])


def _web_command(bind: str) -> list[str]:
    cores = os.cpu_count() or 1
    usual_processes = min(max(cores, FEWEST_WEB_PROCESSES), MOST_WEB_PROCESSES)
    processes = os.environ.get("WEB_CONCURRENCY") or str(usual_processes)
    options = ["--bind", bind, "--workers", processes, "--threads", "4", "--graceful-timeout", "3"]
    return [*PYTHON_MODULE, "gunicorn", "verbetacao.wsgi", *options, "--no-control-socket", "--log-level", "warning"]


def _worker_command(service: str, label: str) -> list[str]:
    worker = WORKERS[service]
    name = f"{service}-{label}@%h"  # Celery puts the machine's name for %h
    options = ["--queues", worker.queue, "--pool", "threads", "--concurrency", str(worker.threads), "--hostname", name]
    return [*CELERY, "worker", *options, "--heartbeat-interval", "10", "--without-gossip", "--without-mingle"]


def create_schedules() -> None:
    """Before beat starts: make the nightly jobs' schedules, if they are not there."""
    making.create_schedule()
    retraining.task()


def announcement(address: str) -> str:
    lines = [f"Verbetação is running at {address}/ with its data in {settings.HOME}. Ctrl-C stops it."]
    if links.needs_setup():
        lines += ["Open this link to create the first administrator:", address + links.setup_path()]
    return "\n".join(lines)

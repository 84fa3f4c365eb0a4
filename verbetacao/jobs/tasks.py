"""The Celery side of jobs. Tasks only pass an id on."""

import logging
from datetime import timedelta
from typing import Any

from celery import signals
from django.db import Error, close_old_connections
from django.utils import timezone

from verbetacao.celery import app
from verbetacao.core.db.bulk import upsert
from verbetacao.jobs import queueing, running, schedules
from verbetacao.jobs.models import Process

logger = logging.getLogger(__name__)


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    close_old_connections()
    running.execute(job_id)


@app.task(name="start_job")
def start_job(kind: str, **arguments: Any) -> None:
    close_old_connections()
    schedules.start(kind, arguments)


@app.task(name="sweep")
def sweep() -> None:
    # Only beat sends this, so its arrival shows that beat is alive.
    _heard_from("beat", ["beat"])
    Process.objects.filter(seen_at__lt=timezone.now() - timedelta(hours=1)).delete()
    queueing.sweep()
    schedules.start_overdue()


def _heard_from(name: str, queues: list[str]) -> None:
    try:
        close_old_connections()
        upsert([Process(name, queues, timezone.now())])
    except Error:
        logger.warning("The database is not answering.")


@signals.heartbeat_sent.connect
def _worker_is_alive(sender: Any, **details: Any) -> None:
    _heard_from(sender.eventer.hostname, sorted(app.amqp.queues.consume_from))


@signals.beat_init.connect
def _sweep_at_once(**details: Any) -> None:
    sweep.delay()

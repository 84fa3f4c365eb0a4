import json
from datetime import time

from django.utils import timezone

from tests.support import approve, decision
from verbetacao.jobs.models import Job
from verbetacao.jobs.running import execute
from verbetacao.jobs.tasks import start_job
from verbetacao.learning import schedule


def test_the_nightly_training_runs_once_and_only_when_enough_has_changed(transactional_db, trained, admin):
    admin.post("/admin/models/", {"enabled": "on", "at": "03:30", "weekdays": [1], "min_changes": 2})
    periodic, next_run = schedule.task(), timezone.localtime(schedule.Schedule.load().next_run)
    assert (next_run.isoweekday(), next_run.time(), str(periodic.crontab.timezone)) == (
        1,
        time(3, 30),
        "America/Sao_Paulo",
    )

    def beat_fires_twice():
        for _ in range(2):
            start_job(**json.loads(periodic.kwargs))
        return execute(Job.objects.get(kind="train", state="queued").pk).job.result

    approve(admin, decision("demo-200"), "Penhora")
    assert beat_fires_twice() == {"skipped": True}
    approve(admin, decision("demo-199"), "Penhora")
    assert beat_fires_twice()["decisions"] == 172

import json
from datetime import time, timedelta

from django.utils import timezone
from django_celery_beat.models import PeriodicTask

from tests.support import approve, decision
from verbetacao.jobs.kinds import Nothing
from verbetacao.jobs.models import Job
from verbetacao.jobs.running import execute
from verbetacao.jobs.schedules import nightly, start_overdue
from verbetacao.jobs.tasks import start_job
from verbetacao.learning.jobs import TRAIN, TrainingArguments
from verbetacao.learning.training import schedule
from verbetacao.local.jobs import NIGHTLY_BACKUP


def test_the_nightly_training_runs_once_and_only_when_enough_has_changed(transactional_db, trained, admin):
    admin.post("/admin/models/", {"enabled": "on", "at": "03:30", "weekdays": [1], "min_changes": 2})
    periodic = schedule.task()
    next_run = timezone.localtime(schedule.Schedule.load().next_run)
    assert (next_run.isoweekday(), next_run.time()) == (1, time(3, 30))
    assert str(periodic.crontab.timezone) == "America/Sao_Paulo"

    def beat_fires_twice():
        for _ in range(2):
            start_job(**json.loads(periodic.kwargs))
        return execute(Job.objects.get(kind="train", state="queued").pk).job.result

    approve(admin, decision("demo-200"), "Penhora")
    assert beat_fires_twice() == {"skipped": True}
    approve(admin, decision("demo-199"), "Penhora")
    assert beat_fires_twice()["decisions"] == 172


def test_what_was_due_while_the_machine_was_off_runs_once_and_the_backups_age_is_shown(transactional_db, admin):
    three_hours_ago = timezone.localtime() - timedelta(hours=3)
    nightly("Backup", NIGHTLY_BACKUP, Nothing(), three_hours_ago.time())
    nightly("Retraining", TRAIN, TrainingArguments(scheduled=True), three_hours_ago.time())
    start_overdue()
    assert not Job.objects.exists() and "No backup has been made yet" in admin.get("/admin/jobs/").text

    PeriodicTask.objects.update(date_changed=timezone.now() - timedelta(days=5))
    for _ in range(2):
        start_overdue()
        for job in Job.objects.filter(state="queued"):
            execute(job.pk)
    assert sorted(Job.objects.values_list("kind", "state")) == [("backup", "done"), ("train", "done")]
    Job.objects.update(started_at=timezone.now() - timedelta(days=3, minutes=1))
    assert 'error"> Last backup: 3 days ago' in " ".join(admin.get("/").text.split())

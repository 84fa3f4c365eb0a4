import pytest
from django.db import connection

from verbetacao.core.db.locks import Lock
from verbetacao.core.errors import ConflictError, UserError
from verbetacao.jobs import queueing, running
from verbetacao.jobs.kinds import JobKind, Nothing, all_kinds
from verbetacao.jobs.models import Job, State
from verbetacao.learning.jobs import TRAIN, TrainingArguments

pytestmark = pytest.mark.django_db


@pytest.fixture
def job_that(monkeypatch):
    def make(function):
        kind = JobKind("sample", "Sample", "verbetacao.jobs.kinds.sample", Nothing, dict)
        monkeypatch.setitem(all_kinds(), kind.name, kind)
        monkeypatch.setattr("verbetacao.jobs.kinds.sample", lambda run, asked: function(run), raising=False)
        return queueing.enqueue(kind, Nothing())

    return make


def executed(job):
    running.execute(job.pk)
    job.refresh_from_db()
    return job


def test_a_job_delivered_twice_runs_once(job_that):
    runs = []
    job = job_that(lambda run: runs.append(1) or {"answer": 42})
    assert (executed(executed(job)).state, job.result, runs) == (State.DONE, {"answer": 42}, [1])


@pytest.mark.parametrize(
    ("error", "shown"), [(UserError("Mend the file."), "Mend the file."), (KeyError("secret"), "unexpected")]
)
def test_a_failure_is_recorded_without_its_internals_and_can_be_retried(job_that, error, shown):
    def fail(run):
        raise error

    job = executed(job_that(fail))
    assert job.state == State.FAILED and shown in job.error and "secret" not in job.error
    queueing.retry(job)
    assert Job.objects.get().state == State.QUEUED


def test_a_cancelled_job_stops_at_its_next_step(job_that):
    def work(run):
        queueing.cancel(run.job.pk)
        run.progress("Next", 0.5)
        pytest.fail("It went on.")

    assert executed(job_that(work)).state == State.CANCELLED


def test_only_one_training_is_active():
    queueing.enqueue(TRAIN, TrainingArguments())
    with pytest.raises(ConflictError):
        queueing.enqueue(TRAIN, TrainingArguments())


def test_a_running_job_is_requeued_only_once_its_process_is_gone():
    job = Job.objects.create(kind="suggest", queue="default", state=State.RUNNING, attempts=1, language="en")
    with connection.get_new_connection(connection.get_connection_params()) as worker:
        worker.execute("SELECT pg_advisory_lock(%s, %s)", [int(Lock.JOB), job.pk])
        queueing.sweep()
        assert Job.objects.get().state == State.RUNNING
        worker.execute("SELECT pg_advisory_unlock_all()")
    queueing.sweep()
    job.refresh_from_db()
    assert job.state == State.QUEUED and job.sent_at


def test_a_job_that_keeps_killing_its_worker_fails():
    Job.objects.create(
        kind="suggest", queue="default", state=State.RUNNING, attempts=queueing.MAX_ATTEMPTS, language="en"
    )
    queueing.sweep()
    assert Job.objects.get().state == State.FAILED

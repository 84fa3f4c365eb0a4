import csv
import io

import pytest
from django.core.management import call_command

from tests.encoders import TINY, random_encoder
from tests.support import DEMO, demo_rows
from verbetacao.core.errors import UserError
from verbetacao.experiments.jobs import VERBERT, VerbertArguments
from verbetacao.jobs.models import Job
from verbetacao.jobs.running import execute, run_here


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return random_encoder(tmp_path_factory.mktemp("encoder"), [row["ementa"] for row in demo_rows()], **TINY)


def table(client, job, number):
    content = client.get(f"/admin/experiments/{job.pk}/{number}.csv").content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(content), delimiter=";"))


def test_verbert_runs_from_the_page_on_the_gpu_queue_and_gives_the_papers_tables(demo, admin, encoder):
    form = {
        "encoders": encoder,
        "datasets": "dataset-1, dataset-2",
        "learning_rates": "1e-3, 1e-2",
        "lengths": "16",
        "epochs": "2",
    }
    admin.post("/admin/experiments/", {"kind": "verbert"} | {f"verbert-{name}": value for name, value in form.items()})
    job = Job.objects.get(kind="verbert")
    assert "No worker is serving the “gpu” queue" in admin.get(job.get_absolute_url()).text
    execute(job.pk)
    assert "by learning rate" in admin.get(job.get_absolute_url()).text

    assert [row["dataset"] for row in table(admin, job, 1)] == ["dataset-1", "dataset-2"]
    by_measure = {row["measure"]: row for row in table(admin, job, 2)}
    assert len(by_measure) == 11
    f1 = by_measure["f1_micro"]
    assert float(f1["engine, dataset-2"]) > float(f1["baseline, dataset-2"])
    assert len(table(admin, job, 3)) == 2 * (2 * 3 + 2)


def test_an_encoder_that_is_not_there_fails_the_job_by_name(demo, tmp_path):
    with pytest.raises(UserError, match=r"absent.*folder"):
        run_here(VERBERT, VerbertArguments(encoders=(str(tmp_path / "absent"),)))


def test_the_svm_study_runs_as_a_command_on_a_file(db, admin, tmp_path):
    out = io.StringIO()
    options = ["--verbetes", "2", "--reduction", "3", "--sweep", "1,20", "--output", str(tmp_path / "study.csv")]
    call_command("experiment", "svm-study", str(DEMO), *options, stdout=out)
    job = Job.objects.get()
    rows = job.result["rows"]
    assert "CART (entropy)" in out.getvalue()
    assert len((tmp_path / "study.csv").read_text().splitlines()) == 1 + len(rows) == 1 + 6 + 4
    assert all(sum(value for key, value in row.items() if key.endswith("tives")) == 170 for row in rows)
    assert rows[6]["features"] > rows[0]["features"] > rows[8]["features"] and rows[0]["kappa"] > 0.3
    assert "by reduction" in admin.get(job.get_absolute_url()).text


def test_the_page_starts_a_fine_tuning_and_lists_only_the_settings_that_were_chosen(admin):
    admin.post("/admin/experiments/transformer/", {"epochs": 3, "now": ""})
    page = admin.get("/admin/experiments/").text
    assert "Epochs: 3" in page
    assert "Learning rate: " not in page


def test_an_experiment_runs_on_an_uploaded_file_and_its_page_gives_the_settings(admin):
    form = {"svm-study-verbetes": 1, "svm-study-reduction": 3, "svm-study-sweep": "5, 900", "svm-study-limit": 120}
    with DEMO.open("rb") as file:
        admin.post("/admin/experiments/", {"kind": "svm-study", "file": file} | form)
    job = Job.objects.get()
    execute(job.pk)
    page = admin.get(job.get_absolute_url())
    text = " ".join(page.text.split())
    assert DEMO.name in text and "<dd> 120 </dd>" in text and "<dd> 5, 900 </dd>" in text
    assert "R900 is left out" in page.text and "True positives" in page.text


def test_a_stored_job_with_only_its_chosen_settings_runs_and_shows_only_those(admin):
    arguments = {"path": str(DEMO), "verbetes": 1, "folds": 2, "reduction": 3, "swept_verbetes": 0}
    job = Job.objects.create(kind="svm-study", arguments=arguments, language="en")
    execute(job.pk)
    assert [row["table"] for row in table(admin, job, 2)] == ["learners"] * 3
    page = admin.get(job.get_absolute_url()).text
    assert "<dt>Folds</dt>" in page
    assert "Values of k to sweep" not in page

import csv
import io

import numpy as np
import pytest
from django.core.management import call_command

from classifier.encoder.network import Network
from tests.encoders import TINY, random_encoder
from tests.support import DEMO, demo_rows, next_card, train
from verbetacao.core.errors import UserError
from verbetacao.corpus.corrections import correct
from verbetacao.corpus.models import Acordao
from verbetacao.experiments.jobs import VERBERT
from verbetacao.jobs.models import Job
from verbetacao.jobs.running import execute, run_here
from verbetacao.learning.encoder import adding, reranking
from verbetacao.learning.jobs import ADD_TRANSFORMER
from verbetacao.learning.models import ModelVersion, Suggestion


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return random_encoder(tmp_path_factory.mktemp("encoder"), [row["ementa"] for row in demo_rows()], **TINY)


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

    def table(number):
        return list(
            csv.DictReader(
                io.StringIO(admin.get(f"/admin/experiments/{job.pk}/{number}.csv").content.decode("utf-8-sig")),
                delimiter=";",
            )
        )

    assert [row["dataset"] for row in table(1)] == ["dataset-1", "dataset-2"]
    f1 = {row["measure"]: row for row in table(2)}
    assert len(f1) == 11 and float(f1["f1_micro"]["engine, dataset-2"]) > float(f1["f1_micro"]["baseline, dataset-2"])
    assert len(table(3)) == 2 * (2 * 3 + 2)


def test_an_encoder_that_is_not_there_fails_the_job_by_name(demo, tmp_path):
    with pytest.raises(UserError, match=r"absent.*folder"):
        run_here(VERBERT, {"encoders": [str(tmp_path / "absent")]})


def test_the_svm_study_runs_as_a_command_on_a_file(db, admin, tmp_path):
    out = io.StringIO()
    options = ["--verbetes", "2", "--reduction", "3", "--sweep", "1,20", "--output", str(tmp_path / "study.csv")]
    call_command("experiment", "svm-study", str(DEMO), *options, stdout=out)
    job = Job.objects.get()
    rows = job.result["rows"]
    assert (
        "CART (entropy)" in out.getvalue()
        and len((tmp_path / "study.csv").read_text().splitlines()) == 1 + len(rows) == 1 + 6 + 4
    )
    assert all(sum(value for key, value in row.items() if key.endswith("tives")) == 170 for row in rows)
    assert rows[6]["features"] > rows[0]["features"] > rows[8]["features"] and rows[0]["kappa"] > 0.3
    assert "by reduction" in admin.get(job.get_absolute_url()).text


def test_a_transformer_that_does_not_help_is_not_kept(trained, encoder, monkeypatch):
    monkeypatch.setattr(
        Network, "log_odds", lambda network, tokens: np.zeros((len(tokens[1]), network.head.out_features), np.float32)
    )
    assert "model" not in run_here(ADD_TRANSFORMER, {"encoder": encoder, "epochs": 1, "length": 16}).result
    assert ModelVersion.objects.count() == 1


def test_a_kept_transformer_refines_stored_suggestions_and_the_cpu_part_stands_in(
    trained, encoder, editor, monkeypatch
):
    monkeypatch.setattr(adding, "_helps", lambda gains: True)
    run_here(ADD_TRANSFORMER, {"encoder": encoder, "epochs": 2, "length": 16})
    version = ModelVersion.objects.get(current=True)
    assert version.encoder == encoder and Suggestion.objects.filter(model=version, deep=False).count() == 30
    alone = next_card(editor)["card"]
    execute(Job.objects.get(kind="deep-suggest", queue="gpu").pk)
    refined = next_card(editor)["card"]
    stored = Suggestion.objects.get(acordao__uuid=alone["uuid"])
    assert (
        stored.deep
        and refined["suggestions"][0]["probability"] == stored.ranked[0][1] != alone["suggestions"][0]["probability"]
    )

    train()
    retrained = ModelVersion.objects.get(current=True)
    assert retrained.encoder == encoder and retrained.folder != version.folder
    assert Job.objects.filter(kind="transformer").count() == 1

    taught = Acordao.objects.get(pk=reranking.load(retrained.transformer_folder)[1].taught[0])
    correct(taught.pk, taught.version, {"secret": True}, editor.user)
    train()
    assert not ModelVersion.objects.get(current=True).encoder


def test_suggest_refuses_to_use_a_transformer_that_is_not_there(trained, tmp_path):
    with pytest.raises(UserError, match="has no transformer"):
        call_command("suggest", str(DEMO), "--output", str(tmp_path / "out.jsonl"), "--transformer")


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

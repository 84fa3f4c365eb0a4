import io
import json

import numpy as np
import pytest
from django.core.management import call_command

from classifier import trial
from classifier.encoder.network import Network
from classifier.encoder.recipe import Recipe
from tests.encoders import TINY, random_encoder
from tests.support import DEMO, demo_rows, next_card, row, train, write_rows
from verbetacao.core.errors import UserError
from verbetacao.corpus.corrections import correct
from verbetacao.corpus.models import Acordao
from verbetacao.jobs.models import Job
from verbetacao.jobs.running import execute, run_here
from verbetacao.learning.encoder import reranking
from verbetacao.learning.jobs import ADD_TRANSFORMER, RERANK
from verbetacao.learning.models import ModelVersion, Suggestion


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return random_encoder(tmp_path_factory.mktemp("encoder"), [demo["ementa"] for demo in demo_rows()], **TINY)


def current():
    return ModelVersion.objects.get(current=True)


def test_a_transformer_that_does_not_help_is_not_kept(trained, encoder, monkeypatch):
    def no_opinion(network, tokens):
        return np.zeros((len(tokens.lengths), network.head.out_features), np.float32)

    monkeypatch.setattr(Network, "log_odds", no_opinion)
    out = io.StringIO()
    call_command("add_transformer", encoder=encoder, epochs=1, length=16, stdout=out)
    assert Job.objects.get(kind=ADD_TRANSFORMER.name).result.keys() == {"history", "before", "after"}
    assert ModelVersion.objects.count() == 1
    assert out.getvalue().split()[2].isdecimal() and "without it" in out.getvalue()


def test_a_small_site_is_told_that_it_cannot_judge_a_transformer(load, encoder):
    load(row(1, "Penhora"))
    train()
    with pytest.raises(UserError, match="Too few decisions"):
        run_here(ADD_TRANSFORMER, Recipe(encoder))


def test_a_kept_transformer_refines_stored_suggestions_and_the_cpu_part_stands_in(
    trained, encoder, editor, monkeypatch, tmp_path
):
    monkeypatch.setattr(trial, "is_clear_gain", lambda gains: True)
    monkeypatch.setattr(trial.CategoryTrial, "is_improved_by", lambda on_trial, probabilities: True)
    run_here(ADD_TRANSFORMER, Recipe(encoder, epochs=2, length=16))
    version = current()
    assert version.encoder == encoder and Suggestion.objects.filter(model=version, reranked=False).count() == 30
    alone = next_card(editor)["card"]
    execute(Job.objects.get(kind=RERANK.name, queue="gpu").pk)
    refined = next_card(editor)["card"]
    stored = Suggestion.objects.get(acordao__uuid=alone["uuid"])
    _best_id, best_probability = stored.ranked[0]
    assert stored.reranked
    assert refined["suggestions"][0]["probability"] == best_probability != alone["suggestions"][0]["probability"]
    assert refined["category_chances"].keys() == alone["category_chances"].keys()
    assert refined["category_chances"] != pytest.approx(alone["category_chances"], abs=1e-3)

    source = write_rows(tmp_path / "in.jsonl", [row(1, ementa=stored.acordao.ementa)])
    answers = []
    for flag in ("--transformer", "--no-transformer"):
        call_command("suggest", source, flag, output=tmp_path / "out.jsonl")
        answers.append(json.loads((tmp_path / "out.jsonl").read_text()))
    assert answers[0]["suggestions"] != answers[1]["suggestions"]

    train()
    retrained = current()
    assert retrained.encoder == encoder and retrained.folder != version.folder
    assert Job.objects.filter(kind=ADD_TRANSFORMER.name).count() == 1

    learned = Acordao.objects.get(pk=reranking.load(retrained.transformer_folder).training_ids[0])
    correct(learned.pk, learned.version, {"secret": True}, editor.user)
    train()
    assert not current().encoder


def test_suggest_refuses_to_use_a_transformer_that_is_not_there(trained, tmp_path):
    with pytest.raises(UserError, match="has no transformer"):
        call_command("suggest", str(DEMO), "--output", str(tmp_path / "out.jsonl"), "--transformer")

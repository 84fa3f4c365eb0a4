import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from classifier.categories import CategoryModel
from classifier.encoder.recipe import Recipe
from classifier.encoder.weighing import fine_tune, learnable_labels, weigh
from classifier.model import Model
from classifier.reranking.interface import Shortlist
from classifier.storage import files
from classifier.trial import Categories, Trial
from tests.encoders import TINY, random_encoder

CATEGORIES = 3
HIERARCHY_ID = 5


@pytest.fixture(scope="module")
def trial(model, corpus):
    """Its categories have nothing to do with the texts, so the engine cannot know them."""
    categories = Categories(
        HIERARCHY_ID, ["Categoria"] * CATEGORIES, {each.id: [each.id % CATEGORIES] for each in corpus.train}
    )
    truth = csr_array(categories.truth(corpus.train), dtype=np.float32)
    fitted = CategoryModel.fit(model, {}, truth, [True] * len(corpus.train))
    return Trial.of(model, corpus.train, corpus.labels, replace(categories, model=fitted))


@pytest.fixture(scope="module")
def encoder(trial, tmp_path_factory):
    texts = [example.document.text for example in trial.training]
    return fine_tune(trial, Recipe(random_encoder(tmp_path_factory.mktemp("encoder"), texts, **TINY), 1e-3, 16, 1))


@pytest.fixture
def knowing_the_answers(trial, encoder, monkeypatch):
    of_labels = [[label in example.labels for label in learnable_labels(trial)] for example in trial.tested]
    truth = np.hstack([of_labels, trial.categories.truth(trial.tested)])
    monkeypatch.setattr(encoder.network, "log_odds", lambda documents: np.where(truth, 4, -4).astype(np.float32))
    monkeypatch.setattr("classifier.trial.is_clear_gain", lambda gains: True)


def test_an_encoder_rescores_the_categories_of_its_own_hierarchy_alone(trial, encoder, knowing_the_answers):
    reranker = weigh(trial, encoder).reranker
    unsure = Shortlist.of([[(column, 0.3) for column in range(CATEGORIES)]] * len(trial.tested), {})
    batch = replace(trial.batch, categories=unsure, hierarchy_id=HIERARCHY_ID)
    assert reranker.rerank(batch).categories.ids[:, 0].tolist() == [each.id % CATEGORIES for each in trial.tested]
    assert reranker.rerank(replace(batch, hierarchy_id=6)).categories is unsure
    assert weigh(trial, replace(encoder, hierarchy_id=6)).reranker.categories == ()


def test_a_model_with_an_encoder_is_stored_and_predicts_without_torch(
    model, corpus, trial, encoder, knowing_the_answers, monkeypatch, tmp_path
):
    staged = model.with_reranker(weigh(trial, encoder).reranker)
    monkeypatch.undo()
    files.save(staged, tmp_path)
    documents = [example.document for example in corpus.test]
    reranked = files.load(Model, tmp_path).predict_reranked(documents, corpus.labels)
    assert reranked == staged.predict_reranked(documents, corpus.labels) != model.predict(documents)

    script = f"""
import pathlib, sys
from classifier import model, records
from classifier.storage import files
files.load(model.Model, pathlib.Path({str(tmp_path)!r})).predict([records.Document("Hipoteca.")])
from classifier.encoder import weighing
assert not {{"torch", "django"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)

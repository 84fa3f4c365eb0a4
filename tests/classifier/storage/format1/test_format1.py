"""Folders that the released commit, 04d45a7, wrote give the answers that it gave."""

import json
import tarfile
from datetime import date
from pathlib import Path

import numpy as np
import pytest

from classifier.categories import CategoryModel, Support
from classifier.encoder.reranker import EncoderReranker
from classifier.model import Model
from classifier.records import Document
from classifier.reranking.interface import Batch, Shortlist
from classifier.storage import files

CATEGORIES = 3


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format1")
    with tarfile.open(Path(__file__).with_name("folders.tar.xz")) as tar:
        for member in filter(tarfile.TarInfo.isfile, tar):
            (folder / member.name).parent.mkdir(exist_ok=True)
            (folder / member.name).write_bytes(tar.extractfile(member).read())
    return folder


@pytest.fixture(scope="module")
def expected(folders):
    return json.loads((folders / "expected.json").read_text())


@pytest.fixture(scope="module")
def documents(expected):
    return [Document(text, court, date.fromisoformat(day)) for text, court, day in expected["documents"]]


@pytest.fixture(scope="module")
def released(folders):
    return files.load(Model, folders / "model")


def assert_same(predictions, expected):
    for prediction, (ranked, header) in zip(predictions, expected, strict=True):
        assert dict(prediction.ranked) == pytest.approx(dict(ranked), abs=1e-4)
        assert prediction.header == [tuple(entry) for entry in header]


def test_a_model_answers_the_same_and_again_once_saved_in_todays_format(released, documents, expected, tmp_path):
    assert_same(released.predict(documents), expected["predictions"])
    files.save(released, tmp_path)
    assert_same(files.load(Model, tmp_path).predict(documents), expected["predictions"])


def test_its_categories_are_the_same(folders, released, documents, expected):
    categories = files.load(CategoryModel, folders / "categories")
    leads = {label: [label % CATEGORIES] for label in released.columns}
    support = Support.of([prediction.ranked for prediction in released.predict(documents)], leads, CATEGORIES)
    probabilities = categories.probabilities(released.read(documents).vectors, support)
    assert categories.networks and len(categories.held_out_ids) == len(categories.held_out_probabilities) == 90
    assert np.allclose(probabilities, expected["categories"], atol=1e-4)


def test_its_transformer_reranks_the_same(folders, released, documents, expected, monkeypatch):
    monkeypatch.setattr("classifier.encoder.network.half_precision", lambda device: None)
    reranker = files.load(EncoderReranker, folders / "transformer")
    assert reranker.training_ids.tolist() == [1, 2, 3]
    assert_same(released.with_reranker(reranker).predict_reranked(documents, {}), expected["reranked"])

    labels = Shortlist.of([[]] * len(documents), {})
    categories = Shortlist(np.tile(np.arange(CATEGORIES), (len(documents), 1)), np.array(expected["categories"]), {})
    reranked = reranker.rerank(Batch(documents, labels, categories, hierarchy_id=5)).categories
    by_column = np.take_along_axis(reranked.probabilities, np.argsort(reranked.ids), 1)
    assert np.allclose(by_column, expected["reranked_categories"], atol=1e-4)

from dataclasses import dataclass

import numpy as np
import pytest

from classifier.model import Model
from classifier.records import Document
from classifier.sources import registry
from classifier.sources.interface import Source
from classifier.storage import files
from classifier.training import train
from ontology.arrays import Array

UNRELATED = Document("Hipoteca.")


@dataclass(frozen=True)
class Underdogs(Source):
    """Proposes the labels that no header has."""

    KIND = "underdogs"
    FEATURES = ("underdog",)

    is_unused: Array

    @classmethod
    def fit(cls, data, seed):
        return cls((data.headers.sum(0) == 0).astype(np.float32))

    def propose(self, query, strengths):
        is_unused = query.for_every_label(self.is_unused)
        strengths += is_unused
        return lambda labels: {"underdog": is_unused[labels]}


@pytest.fixture
def with_underdogs(monkeypatch):
    monkeypatch.setattr(registry, "SOURCES", (*registry.SOURCES, Underdogs))


def candidates(model):
    texts = model.read([UNRELATED])
    found = model.gatherer.gather(texts, model.index.search(texts.vectors))
    return dict(zip(model.label_ids[found.labels[0]].tolist(), found.features[0], strict=True))


def test_a_source_that_is_only_listed_proposes_describes_and_is_stored(corpus, model, request, tmp_path):
    vocabulary = corpus.labels | {7: "Multipropriedade"}
    assert 7 not in candidates(model.with_vocabulary(vocabulary))

    request.getfixturevalue("with_underdogs")
    extended = train(corpus.train[:60], vocabulary, listed=[7])
    assert extended.ranker.networks
    assert candidates(extended)[7][extended.gatherer.feature_names.index("underdog")] == 1
    files.save(extended, tmp_path)
    assert files.load(Model, tmp_path).predict([UNRELATED]) == extended.predict([UNRELATED])
    assert extended.with_vocabulary(vocabulary | {8: "Laje"}).predict([UNRELATED])[0].ranked


def test_a_model_from_before_a_source_was_added_is_refused(model, with_underdogs, tmp_path):
    files.save(model, tmp_path)
    with pytest.raises(files.UnreadableModelError, match="without features that this version has: underdog"):
        files.load(Model, tmp_path)


def test_a_source_must_declare_the_features_that_it_gives(corpus, with_underdogs, monkeypatch):
    monkeypatch.setattr(Underdogs, "FEATURES", ())
    with pytest.raises(ValueError, match=r"declared differ in \['underdog'\]"):
        train(corpus.train[:5], corpus.labels)

from dataclasses import dataclass, replace

import numpy as np
import pytest

from classifier.model import Model
from classifier.records import Document
from classifier.reranking.blending import Blend, Opinions
from classifier.reranking.interface import Reranker
from classifier.storage import files
from classifier.trial import TooFewDecisionsError, Trial

DOCUMENTS = [Document("Cancelamento de hipoteca pela quitação da dívida."), Document("")]


def read_pairs(batch, score):
    """As a cross-encoder does: a text and a label's words in, log-odds out."""
    log_odds = np.zeros(batch.labels.ids.shape)
    for row, document in enumerate(batch.documents):
        for slot, words in enumerate(batch.labels.words(row)):
            log_odds[row, slot] = score(document.text, words)
    return Opinions(log_odds, known=batch.labels.filled, usual=np.zeros_like(log_odds))


def in_text(text, words):
    return 3 if words.lower() in text.lower() else -3


@dataclass(frozen=True)
class CrossEncoder(Reranker):
    KIND = "toy cross-encoder"

    blend: Blend

    def rerank(self, batch):
        probabilities = self.blend.probabilities(batch.labels.probabilities, read_pairs(batch, in_text))
        return replace(batch, labels=batch.labels.rescored(probabilities))


@dataclass(frozen=True)
class Favouring(Reranker):
    KIND = "toy favouring"

    label_id: int

    def rerank(self, batch):
        probabilities = np.where(batch.labels.ids == self.label_id, 1, batch.labels.probabilities)
        return replace(batch, labels=batch.labels.rescored(probabilities))


@pytest.fixture
def trial(model, corpus):
    return Trial.of(model, corpus.train, corpus.labels)


def blend_of(trial, opinions):
    rows = trial.for_fitting
    for_fitting = Opinions(opinions.log_odds[rows], opinions.known[rows], opinions.usual[rows])
    return Blend.fit(trial.batch.labels.probabilities[rows], for_fitting, trial.hits()[rows])


def test_a_cross_encoder_is_a_stage_and_stages_run_in_turn_and_are_stored(model, corpus, trial, tmp_path):
    cross_encoder = CrossEncoder(blend_of(trial, read_pairs(trial.batch, in_text)))
    plain, _ = model.predict(DOCUMENTS)
    first, *_, last = dict(plain.ranked)
    files.save(model.with_reranker(cross_encoder).with_reranker(Favouring(last)), tmp_path)
    staged = files.load(Model, tmp_path)

    reranked, empty = staged.predict_reranked(DOCUMENTS, corpus.labels)
    assert reranked.ranked[0] == (last, 1) and last in dict(reranked.header)
    assert dict(reranked.ranked).keys() == dict(plain.ranked).keys()
    assert dict(reranked.ranked)[first] != pytest.approx(dict(plain.ranked)[first])
    assert empty.ranked == [] and staged.predict_reranked(DOCUMENTS[1:], corpus.labels) == [empty]
    assert staged.predict(DOCUMENTS)[0] == plain


def test_a_trial_passes_a_stage_that_knows_the_answers_and_not_one_that_changes_nothing(corpus, trial):
    assert not {example.id for example in trial.training} & {example.id for example in trial.tested}
    labels = trial.batch.labels
    answers = {example.document.text: {corpus.labels[label] for label in example.labels} for example in trial.tested}
    opinions = read_pairs(trial.batch, lambda text, words: 3 if words in answers[text] else -3)
    informed = labels.rescored(blend_of(trial, opinions).probabilities(labels.probabilities, opinions))
    assert trial.compare(informed).helps
    assert not trial.compare(labels).helps


def test_a_trial_needs_enough_decisions_that_the_stage_has_not_learned(model, corpus):
    with pytest.raises(TooFewDecisionsError):
        Trial.of(model, corpus.train, corpus.labels, already_learned=model.held_out.ids[10:].tolist())

"""Suggestions in bulk with a version's transformer. Interactive requests never wait for it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from classifier.records import Document, Prediction, Scored
from classifier.reranking.interface import Batch, Reranker, Shortlist
from verbetacao.learning import storage
from verbetacao.learning.encoder.tuning import has_torch
from verbetacao.learning.suggesting.categories import Categoriser, columns_of
from verbetacao.learning.suggesting.engine import Engine
from verbetacao.learning.suggesting.proposals import Proposal


@lru_cache(maxsize=1)
def load(folder: str) -> Reranker:
    """Of whichever kind the folder holds."""
    return storage.fetch(Reranker, folder)  # type: ignore[type-abstract]


def has_gpu() -> bool:
    if not has_torch():
        return False
    from classifier.encoder.network import best_device

    return best_device().type == "cuda"


def propose(engine: Engine, documents: Sequence[Document]) -> list[Proposal]:
    """As `Engine.propose`, and then through the model's re-rankers."""
    if not engine.version.transformer_folder or not documents:
        return engine.propose(documents)
    model = engine.model.with_reranker(load(engine.version.transformer_folder))
    predictions, plain_proposals = zip(*engine.predict_and_propose(documents), strict=True)
    batch = Batch(documents, _verbete_shortlist(engine, predictions))
    if engine.categoriser:
        categories = _category_shortlist(engine.categoriser, plain_proposals)
        batch = replace(batch, categories=categories, hierarchy_id=engine.categoriser.hierarchy_id)

    batch = model.rerank(batch)
    proposals = [Proposal.of(prediction, engine.vocabulary) for prediction in model.predictions_from(batch.labels)]
    if not batch.categories:
        return proposals
    rankings = _category_rankings(engine, batch.categories)
    return [replace(proposal, categories=ranking) for proposal, ranking in zip(proposals, rankings, strict=True)]


def _verbete_shortlist(engine: Engine, predictions: Sequence[Prediction]) -> Shortlist:
    rankings = [prediction.ranked for prediction in predictions]
    labels = {verbete_id: engine.vocabulary.label(verbete_id) for ranking in rankings for verbete_id, _ in ranking}
    return Shortlist.of(rankings, labels)


def _category_shortlist(categoriser: Categoriser, proposals: Sequence[Proposal]) -> Shortlist:
    """A re-ranker knows a category by its column."""
    columns = columns_of(categoriser.categories)
    rankings = [
        [(columns[category_id], probability) for category_id, probability in proposal.categories]
        for proposal in proposals
    ]
    return Shortlist.of(rankings, dict(enumerate(categoriser.categories.names.values())))


def _category_rankings(engine: Engine, shortlist: Shortlist) -> list[list[Scored]]:
    category_ids = list(engine.category_names)
    return [[(category_ids[column], probability) for column, probability in row] for row in shortlist.rankings()]

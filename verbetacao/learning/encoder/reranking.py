"""Suggestions in bulk with a version's transformer. Interactive requests never wait for it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from django.core.files.storage import default_storage

from classifier.ranking.blending import Blends
from classifier.records import Document
from verbetacao.learning import storage
from verbetacao.learning.encoder.tuning import has_torch
from verbetacao.learning.suggesting.serving import Engine, Proposal

if TYPE_CHECKING:
    from classifier.encoder.network import Network


@lru_cache(maxsize=1)
def load(folder: str) -> tuple["Network", Blends]:
    from classifier.encoder.network import Network

    return Network.load(Path(default_storage.path(folder))), storage.fetch(Blends, folder)


def has_gpu() -> bool:
    if not has_torch():
        return False
    from classifier.encoder.network import best_device

    return best_device().type == "cuda"


def propose(engine: Engine, documents: Sequence[Document]) -> list[Proposal]:
    if not engine.version.transformer_folder or not documents:
        return engine.propose(documents)
    network, blends = load(engine.version.transformer_folder)
    outputs = network.log_odds(network.tokenise([each.text for each in documents]))
    predictions, plain = zip(*engine.predict(documents), strict=True)
    revised = engine.model.revise(predictions, lambda labels, chances: blends.verbetes.rerank(labels, chances, outputs))
    proposals = [
        replace(engine.today(prediction), categories=each.categories)
        for prediction, each in zip(revised, plain, strict=True)
    ]
    if not blends.categories or not engine.categoriser or engine.categoriser.hierarchy.version_id != blends.hierarchy:
        return proposals
    ids = list(engine.categoriser.hierarchy.names)
    chances = np.array([[row[category] for category in ids] for row in (dict(each.categories) for each in proposals)])
    columns, chances = blends.categories[0].rerank(
        np.broadcast_to(np.arange(len(ids)), chances.shape), chances, outputs
    )
    return [
        replace(proposal, categories=[(ids[column], chance) for column, chance in zip(*row, strict=True)])
        for proposal, *row in zip(proposals, columns.tolist(), chances.tolist(), strict=True)
    ]

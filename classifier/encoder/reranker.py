"""A fine-tuned encoder as a re-ranker: it has one output a label and one a category, and each is blended in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

from classifier.matrices import locate, take
from classifier.records import Document
from classifier.reranking.blending import Blend, Opinions
from classifier.reranking.interface import Batch, Reranker, Shortlist
from classifier.storage.variants import OwnFiles
from ontology.arrays import Array

if TYPE_CHECKING:
    from classifier.encoder.network import Network


class LazyNetwork(OwnFiles):
    """A network that is loaded, and torch with it, only when it is first used."""

    def __init__(self, load: Callable[[], "Network"]) -> None:
        self.get = cache(load)

    @classmethod
    def open(cls, folder: Path) -> Self:
        def load() -> "Network":
            from classifier.encoder.network import Network

            return Network.load(folder)

        return cls(load)

    def save(self, folder: Path) -> None:
        self.get().save(folder)

    def log_odds(self, documents: Sequence[Document]) -> Array:
        """(documents, outputs)."""
        network = self.get()
        return network.log_odds(network.tokenise([document.text for document in documents]))


@dataclass(frozen=True)
class BlendedOutputs:
    """A run of the network's outputs, for the labels or for the categories, and how much they count."""

    ids: Array  # what each output is for, sorted
    first_output: int
    usual: Array  # each one's mean log-odds
    blend: Blend

    @classmethod
    def fit(cls, ids: Array, first_output: int, shortlist: Shortlist, log_odds: Array, hits: Array) -> Self:
        """From documents that neither the engine nor the network learned from."""
        own_log_odds = log_odds[:, first_output : first_output + len(ids)]
        usual = own_log_odds.mean(0)
        opinions = _opinions(ids, own_log_odds, usual, shortlist)
        return cls(ids, first_output, usual, Blend.fit(shortlist.probabilities, opinions, hits))

    def probabilities(self, shortlist: Shortlist, log_odds: Array) -> Array:
        """In the shortlist's slots."""
        opinions = _opinions(self.ids, log_odds[:, self.first_output :], self.usual, shortlist)
        return self.blend.probabilities(shortlist.probabilities, opinions)

    def rescore(self, shortlist: Shortlist, log_odds: Array) -> Shortlist:
        return shortlist.rescored(self.probabilities(shortlist, log_odds))


def _opinions(ids: Array, log_odds: Array, usual: Array, shortlist: Shortlist) -> Opinions:
    columns, known = locate(ids, shortlist.ids)
    return Opinions(take(log_odds, columns), known, usual[columns])


@dataclass(frozen=True)
class EncoderReranker(Reranker):
    KIND = "encoder"

    network: LazyNetwork
    labels: BlendedOutputs
    categories: tuple[BlendedOutputs, ...]  # one, if it improved them
    hierarchy_id: int  # whose categories those are
    training_ids: Array  # the decisions that the network learned from

    def rerank(self, batch: Batch) -> Batch:
        log_odds = self.network.log_odds(batch.documents)
        labels = self.labels.rescore(batch.labels, log_odds)
        categories = batch.categories
        if categories and self.categories and batch.hierarchy_id == self.hierarchy_id:
            categories = self.categories[0].rescore(categories, log_odds)
        return replace(batch, labels=labels, categories=categories)

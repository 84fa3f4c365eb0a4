"""A trained model, asked and answering in the site's current verbetes and categories."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from classifier.model import Model, in_blocks
from classifier.records import Document, Evidence, Prediction, Scored, Verdicts
from classifier.text.texts import Texts
from verbetacao.corpus.header import Header
from verbetacao.corpus.verbetes.vocabulary import Vocabulary
from verbetacao.learning.models import ModelVersion
from verbetacao.learning.suggesting.categories import Categoriser
from verbetacao.learning.suggesting.proposals import Proposal


@dataclass(frozen=True)
class Engine:
    """It never runs a version's transformer, which is left to `encoder.reranking`."""

    version: ModelVersion
    vocabulary: Vocabulary
    model: Model
    merged_from: dict[int, list[int]]  # by a verbete's id: the model's verbetes that were merged or split into it
    categoriser: Categoriser | None

    @property
    def category_names(self) -> Mapping[int, str]:
        return self.categoriser.categories.names if self.categoriser else {}

    def propose(self, documents: Sequence[Document]) -> list[Proposal]:
        return [proposal for _prediction, proposal in self.predict_and_propose(documents)]

    def predict_and_propose(self, documents: Sequence[Document]) -> list[tuple[Prediction, Proposal]]:
        """What the model says in its own verbetes, beside the proposal that is made of it."""

        def block(rows: slice) -> list[tuple[Prediction, Proposal]]:
            texts = self.model.read(documents[rows])
            predictions = self.model.predict_block(documents[rows], texts)
            proposals = [Proposal.of(prediction, self.vocabulary) for prediction in predictions]
            by_text = self._categories(texts, [proposal.ranked for proposal in proposals])
            return [
                (prediction, Proposal(proposal.ranked, proposal.header, categories))
                for prediction, proposal, categories in zip(predictions, proposals, by_text, strict=True)
            ]

        return in_blocks(block, len(documents))

    def propose_after_verdicts(self, document: Document, verdicts: Verdicts) -> Proposal:
        """The verbetes not yet judged, and the categories. It has no header."""
        accepted = self._in_model(verdicts.accepted)
        rejected = self._in_model(verdicts.rejected)
        judged = accepted | rejected
        prediction = self.model.predict_after_verdicts(document, Verdicts(accepted, rejected))
        ranking = self.vocabulary.current_ranking(prediction.ranked)
        unjudged = [(verbete_id, probability) for verbete_id, probability in ranking if verbete_id not in judged]
        certain = [(verbete_id, 1.0) for verbete_id in verdicts.accepted]
        [categories] = self._categories(self.model.read([document]), [unjudged + certain])
        return Proposal(unjudged, Header(), categories)

    def explain(self, document: Document, verbete_ids: Sequence[int]) -> dict[int, Evidence]:
        """A merged verbete has the evidence of all those that it was made from."""
        found = self.model.explain(document, list(self._in_model(verbete_ids)))
        evidence = {}
        for verbete_id in verbete_ids:
            parts = [found[model_id] for model_id in self._with_predecessors(verbete_id) if model_id in found]
            passages = sorted({passage for part in parts for passage in part.passages})
            examples = dict.fromkeys(example for part in parts for example in part.examples)
            evidence[verbete_id] = Evidence(passages, list(examples))
        return evidence

    def _categories(self, texts: Texts, rankings: Sequence[Sequence[Scored]]) -> Sequence[Sequence[Scored]]:
        if not self.categoriser:
            return [()] * len(rankings)
        return self.categoriser.rank(texts.vectors, rankings)

    def _with_predecessors(self, verbete_id: int) -> list[int]:
        return [verbete_id, *self.merged_from.get(verbete_id, ())]

    def _in_model(self, verbete_ids: Iterable[int]) -> set[int]:
        """Every id by which the model may know these verbetes."""
        return {model_id for verbete_id in verbete_ids for model_id in self._with_predecessors(verbete_id)}

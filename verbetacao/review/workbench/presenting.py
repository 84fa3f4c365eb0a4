"""Verbetes, headers and suggestions, in the form that the editor's screen takes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from verbetacao.corpus.header import Entry, Header, as_qualifier
from verbetacao.corpus.models import Acordao, Preferences
from verbetacao.corpus.verbetes import spellings
from verbetacao.corpus.verbetes.vocabulary import Vocabulary, current_vocabulary
from verbetacao.hierarchy import placement
from verbetacao.hierarchy.categories import Categories, NoCategories
from verbetacao.learning.suggesting.engine import Engine
from verbetacao.learning.suggesting.evidence import visible_evidence
from verbetacao.learning.suggesting.proposals import Proposal
from verbetacao.learning.training.examples import document_of
from verbetacao.review.workbench.answers import (
    ShownEntry,
    ShownMatch,
    ShownSuggestion,
    ShownVerbete,
    SimilarDecision,
    Suggestions,
)
from verbetacao.vocabulary.autocomplete import Match

LIKELY_CATEGORY = 0.25
EXCERPT = 260  # characters

Listed = Sequence[tuple[int, float | None]]  # verbetes' ids, each with its probability if one is to be shown


@dataclass(frozen=True)
class Presenter:
    vocabulary: Vocabulary
    categories: Categories

    @classmethod
    def of(cls, engine: Engine) -> Self:
        """In the verbetes and categories that the engine answers in."""
        categories = engine.categoriser.categories if engine.categoriser else NoCategories(engine.vocabulary)
        return cls(engine.vocabulary, categories)

    @classmethod
    def current(cls) -> Self:
        vocabulary = current_vocabulary()
        return cls(vocabulary, placement.serving_categories(vocabulary))

    def verbete(self, verbete_id: int) -> ShownVerbete:
        label = self.vocabulary.label(verbete_id)
        categories = sorted(self.categories.of_verbete(verbete_id))
        return ShownVerbete(id=verbete_id, label=label, as_qualifier=as_qualifier(label), categories=categories)

    def new_label(self, label: str) -> ShownVerbete:
        """One that is offered as new may still be a spelling of a retired or hidden verbete."""
        known_ids = self.vocabulary.current_ids(spellings.find_one(label))
        categories = self.categories.of_verbetes(known_ids) if known_ids else self.categories.of_new_label(label)
        return ShownVerbete(id=None, label=label, as_qualifier=as_qualifier(label), categories=sorted(categories))

    def entry(self, entry: Entry) -> ShownEntry:
        shown = ShownEntry(**vars(self.verbete(entry.verbete_id)), qualifies=entry.qualifies)
        if entry.qualifies:
            shown.as_qualifier = self.vocabulary.entry_text(entry)
        return shown

    def header(self, header: Header) -> list[ShownEntry]:
        return [self.entry(entry) for entry in header.without_repeats()]

    def match(self, match: Match) -> ShownMatch:
        uses = self.vocabulary.verbetes[match.verbete_id].uses
        return ShownMatch(**vars(self.verbete(match.verbete_id)), synonym=match.synonym, uses=uses)

    def suggestions(self, engine: Engine, acordao: Acordao, listed: Listed, proposal: Proposal) -> Suggestions:
        """Each listed verbete with its evidence, and the proposal's categories."""
        verbete_ids = [verbete_id for verbete_id, _probability in listed]
        evidence = visible_evidence(engine, document_of(acordao), verbete_ids, besides=acordao.pk)
        offset = acordao.body_start
        suggestions = [
            ShownSuggestion(
                **vars(self.verbete(verbete_id)),
                note=self.vocabulary.verbetes[verbete_id].note,
                probability=probability,
                passages=[(start + offset, end + offset) for start, end in evidence[verbete_id].passages],
                similar=[similar.pk for similar in evidence[verbete_id].similar],
            )
            for verbete_id, probability in listed
        ]
        chances = dict(proposal.categories)
        return Suggestions(
            suggestions=suggestions,
            similar=self._similar([similar for found in evidence.values() for similar in found.similar]),
            category_chances=chances,
            likely_categories=[category_id for category_id, chance in chances.items() if chance >= LIKELY_CATEGORY],
        )

    def _similar(self, acordaos: list[Acordao]) -> dict[int, SimilarDecision]:
        style = Preferences.load().style
        return {
            acordao.pk: SimilarDecision(
                title=str(acordao),
                url=f"/acordaos/{acordao.uuid}/",
                header=self.vocabulary.header_text(acordao.header, style),
                excerpt=_excerpt(acordao.body),
            )
            for acordao in dict.fromkeys(acordaos)
        }


def _excerpt(text: str) -> str:
    if len(text) <= EXCERPT:
        return text
    whole_words, _space, _cut_word = text[:EXCERPT].rpartition(" ")
    return f"{whole_words} …"

"""Proposals as rows of `Suggestion`."""

from collections.abc import Sequence

from classifier.records import Scored
from verbetacao.core.db.bulk import upsert
from verbetacao.corpus.header import Entry, Header
from verbetacao.corpus.models import Acordao
from verbetacao.learning.models import Suggestion
from verbetacao.learning.suggesting.engine import Engine
from verbetacao.learning.suggesting.proposals import Proposal

DECIMALS = 4


def save(engine: Engine, acordaos: Sequence[Acordao], proposals: Sequence[Proposal], with_transformer: bool) -> None:
    rows = [
        Suggestion(
            acordao=acordao,
            acordao_version=acordao.version,
            model=engine.version,
            ranked=_rounded(proposal.ranked),
            header=_without_spellings(proposal.header),
            category_ids=proposal.proposed_categories,
            categories=_rounded(proposal.categories),
            reranked=with_transformer,
            certainty=proposal.certainty,
        )
        for acordao, proposal in zip(acordaos, proposals, strict=True)
    ]
    upsert(rows)


def _without_spellings(header: Header) -> Header:
    """A label may be renamed or hidden while the row stands, so the row has ids alone."""
    return Header(Entry(entry.verbete_id, entry.qualifies) for entry in header)


def _rounded(ranking: Sequence[Scored]) -> list[Scored]:
    return [(scored_id, round(probability, DECIMALS)) for scored_id, probability in ranking]


def made_with_transformer(engine: Engine, acordao: Acordao) -> Proposal | None:
    """If there is one and it is up to date. Otherwise asking the engine is quicker and fresher."""
    if not engine.version.transformer_folder or not acordao.pk:
        return None
    row = Suggestion.objects.filter(
        acordao=acordao, acordao_version=acordao.version, model=engine.version, reranked=True
    ).first()
    if not row:
        return None
    has_same_categories = dict(row.categories).keys() == engine.category_names.keys()
    has_offered_verbetes = dict(row.ranked).keys() <= engine.vocabulary.offered.keys()
    if not (has_same_categories and has_offered_verbetes):
        return None
    header = Header(engine.vocabulary.new_entry(entry.verbete_id, entry.qualifies) for entry in row.header)
    return Proposal(row.ranked, header, row.categories)

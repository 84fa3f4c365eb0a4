"""Give decisions their headers.

An approval, an import, a restore, an undo and a vocabulary edit each hand `writes.save` a `Publication`, and nothing
else can change a header or a status. So a rule that is put in this module holds for all of them.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self, TypedDict

from verbetacao.corpus.header import Header
from verbetacao.corpus.models import Acordao, Provenance, Status
from verbetacao.corpus.verbetes.models import Verbete
from verbetacao.corpus.verbetes.vocabulary import Vocabulary, current_vocabulary


@dataclass(frozen=True)
class Publication:
    """A header to become a decision's own. It may be an old one, with verbetes that have since been merged or split."""

    header: Header
    provenance: Provenance
    rejected_ids: Collection[int] | None = None  # None leaves these as they are
    category_verdicts: Mapping[str, bool] | None = None

    @classmethod
    def rewording(cls, acordao: Acordao, header: Header) -> Self:
        """The decision's header in other verbetes, after an edit to the vocabulary."""
        return cls(header, Provenance(acordao.provenance))


BACK_TO_REVIEW = Publication(Header(), Provenance.NONE)


class PublishedColumns(TypedDict, total=False):
    header: Header
    status: str
    provenance: str
    rejected_ids: list[int]
    category_verdicts: dict[str, bool]


def columns_for(publications: Sequence[Publication | None]) -> list[PublishedColumns]:
    """What to store for each. Call inside `writing()`."""
    vocabulary = _vocabulary_if_outdated([publication.header for publication in publications if publication])
    return [_columns(publication, vocabulary) if publication else {} for publication in publications]


def _vocabulary_if_outdated(headers: Sequence[Header]) -> Vocabulary | None:
    """Few headers need it, and an import would otherwise read its own new verbetes back for each batch."""
    verbete_ids = {entry.verbete_id for header in headers for entry in header}
    if not verbete_ids:
        return None
    replaced = Verbete.objects.filter(pk__any=verbete_ids).exclude(successors=[])
    return current_vocabulary() if replaced.exists() else None


def _columns(publication: Publication, vocabulary: Vocabulary | None) -> PublishedColumns:
    header = vocabulary.current_header(publication.header) if vocabulary else publication.header
    status = Status.APPROVED if header else Status.PENDING
    columns = PublishedColumns(header=header, status=status.value, provenance=publication.provenance.value)
    if publication.rejected_ids is not None:
        columns["rejected_ids"] = sorted(set(publication.rejected_ids) - set(header.verbete_ids))
    if publication.category_verdicts is not None:
        columns["category_verdicts"] = dict(publication.category_verdicts)
    return columns

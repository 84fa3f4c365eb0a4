"""Find decisions by their words and fields. The pages, the queues, the export and the API all filter here."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.db.models import BooleanField, F, Func, Q, QuerySet, Value
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from ontology.text.folding import label_key
from verbetacao.accounts.models import User
from verbetacao.catalog.query import Query
from verbetacao.core.db.queries import scalar
from verbetacao.corpus.fields import HIDING_FLAGS
from verbetacao.corpus.models import APPROVED, PENDING, VISIBLE, Acordao, Provenance
from verbetacao.corpus.verbetes import spellings
from verbetacao.corpus.verbetes.vocabulary import Vocabulary, current_vocabulary
from verbetacao.hierarchy import placement
from verbetacao.hierarchy.categories import NO_DECISION, Categories
from verbetacao.hierarchy.placement import Placement
from verbetacao.learning.models import Suggestion

NEWEST_FIRST = (F("data").desc(nulls_last=True), F("id").desc())
MOST_COURTS = 200
NOT_WITHDRAWN = Q(withdrawn=False)


class StatusFilter(NamedTuple):
    label: Promise | str
    condition: Q


STATUSES = {
    "approved": StatusFilter(_("Approved"), APPROVED & NOT_WITHDRAWN),
    "reviewed": StatusFilter(_("Approved by an editor"), Q(provenance=Provenance.REVIEWED) & NOT_WITHDRAWN),
    "pending": StatusFilter(_("Awaiting review"), PENDING),
    "secret": StatusFilter(_("Under judicial secrecy"), Q(secret=True)),
    "withdrawn": StatusFilter(_("Withdrawn"), Q(withdrawn=True)),
    "held": StatusFilter(_("Held for an administrator"), Q(held=True)),
}


@dataclass(frozen=True)
class Filters:
    """What a search asks for. An empty value asks for nothing."""

    q: str = ""  # see `Query`
    status: str = ""  # a key of `STATUSES`
    verbete: str = ""  # a label
    category: int | None = None
    concept: str = ""  # a key in the tree
    draft: bool = False  # look the last two up in the admins' draft
    tribunal: str = ""
    date_from: date | None = None
    date_to: date | None = None

    @property
    def is_empty(self) -> bool:
        return self == Filters()

    def categories(self, vocabulary: Vocabulary) -> Categories:
        if self.draft:
            return placement.working_categories(vocabulary)
        return placement.serving_categories(vocabulary)

    def concept_tree(self) -> Placement | None:
        return placement.working() if self.draft else placement.serving()


def seen_by(user: User) -> QuerySet[Acordao]:
    return Acordao.objects.all() if user.is_editor else Acordao.objects.filter(VISIBLE)


def search(acordaos: QuerySet[Acordao], filters: Filters) -> QuerySet[Acordao]:
    acordaos = acordaos.filter(STATUSES[filters.status].condition if filters.status else NOT_WITHDRAWN)
    if filters.q:
        acordaos = _with_words(acordaos, Query.parse(filters.q))
    if filters.verbete:
        acordaos = acordaos.filter(verbete_ids__overlap=spellings.find_one(filters.verbete))
    if filters.concept:
        acordaos = acordaos.filter(_under_concept(filters))
    elif filters.category:
        acordaos = acordaos.filter(_in_category(filters.category, filters.categories(current_vocabulary())))
    if filters.tribunal:
        other_spellings = [court for court in courts() if label_key(court) == label_key(filters.tribunal)]
        acordaos = acordaos.filter(tribunal__in=[filters.tribunal, *other_spellings])
    if filters.date_from:
        acordaos = acordaos.filter(data__gte=filters.date_from)
    if filters.date_to:
        acordaos = acordaos.filter(data__lte=filters.date_to)
    return acordaos


def _with_words(acordaos: QuerySet[Acordao], query: Query) -> QuerySet[Acordao]:
    if not query.expression:
        return acordaos.none()
    # Django's SearchQuery would stem the lexemes a second time.
    tsquery = Func(Value(query.expression), template="%(expressions)s::tsquery")
    matches = Func(
        F("search__vector"), tsquery, arg_joiner=" @@ ", template="%(expressions)s", output_field=BooleanField()
    )
    return acordaos.filter(matches, search__isnull=False)


def _under_concept(filters: Filters) -> Q:
    tree = filters.concept_tree()
    return tree.decisions_under(filters.concept, current_vocabulary()) if tree else NO_DECISION


def _in_category(category_id: int, categories: Categories) -> Q:
    """A decision that awaits review is in the categories that the model proposes for it."""
    if not categories.exist:
        return NO_DECISION
    proposed = Suggestion.objects.filter(category_ids__contains=[category_id]).values("pk")
    return categories.decisions_in(category_id) | (PENDING & Q(pk__in=proposed))


def courts(hidden_too: bool = True) -> list[str]:
    """It hops along the index from each court to the next, where DISTINCT would read every decision."""
    hidden = " OR ".join(HIDING_FLAGS)
    sql = f"""
        WITH RECURSIVE hop (court) AS (
            SELECT '' UNION ALL
            SELECT (
                SELECT min(tribunal)::text FROM corpus_acordao
                WHERE tribunal > court AND NOT discarded AND (%s OR NOT ({hidden}))
            )
            FROM hop WHERE court IS NOT NULL
        )
        SELECT ARRAY(SELECT court FROM hop WHERE court > '' LIMIT %s)
    """  # noqa: S608 (the names are ours)
    return list(scalar(sql, hidden_too, MOST_COURTS))

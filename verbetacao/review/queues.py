"""Which decision an editor gets next."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from verbetacao.accounts.models import User
from verbetacao.catalog.search import NEWEST_FIRST, Filters, search
from verbetacao.corpus.models import PENDING, Acordao
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.hierarchy import placement
from verbetacao.review import leases
from verbetacao.review.models import Approval, Flag
from verbetacao.review.workbench.answers import EmptyQueue

QUEUES = {
    "newest": _("Newest first"),
    "uncertain": _("Least certain first"),
    "certain": _("Most certain first"),
    "doubtful": _("Approved, but in doubt"),
    "flagged": _("Flagged for me"),
    "lapsed": _("Categories to check again"),
    "search": _("From a search"),
}
TRIED_AT_ONCE = 30


@dataclass(frozen=True)
class Queue:
    name: str  # a key of `QUEUES`
    user: User
    filters: Filters = field(default_factory=Filters)
    # When the editor began, so that what is approved leaves a queue of approved decisions too.
    since: datetime = field(default_factory=timezone.now)
    skipped: Sequence[UUID] = ()

    def members(self) -> QuerySet[Acordao]:
        acordaos = Acordao.objects.filter(withdrawn=False)
        open_flags = Flag.objects.filter(closed_at=None)
        if self.name == "flagged":
            mine = open_flags.filter(Q(colleague=self.user) | Q(colleague=None))
            return acordaos.filter(pk__in=mine.values("acordao")).order_by("pk")
        acordaos = search(acordaos, self.filters).exclude(pk__in=open_flags.values("acordao"))
        certainty = F("suggestion__certainty")
        match self.name:
            case "doubtful":
                return _doubtful(acordaos)
            case "lapsed":
                categories = placement.serving_categories(current_vocabulary())
                return acordaos.filter(categories.decisions_with_lapsed_verdicts()).order_by(*NEWEST_FIRST)
            case "search":
                return acordaos.filter(Q(changed_at__lt=self.since) | PENDING).order_by(*NEWEST_FIRST)
            case "uncertain":
                return acordaos.filter(PENDING).order_by(certainty.asc(nulls_last=True))
            case "certain":
                return acordaos.filter(PENDING).order_by(certainty.desc(nulls_last=True))
            case _:
                return acordaos.filter(PENDING).order_by(*NEWEST_FIRST)

    def lease_next(self) -> Acordao | None:
        """The first decision that nobody else has."""
        lost_ids: list[int] = []
        while True:
            free = self.members().exclude(uuid__any=self.skipped).exclude(pk__any=lost_ids)
            free = free.exclude(pk__in=leases.of_others(self.user).values("pk"))
            candidates = list(free.values_list("pk", "uuid", "version")[:TRIED_AT_ONCE])
            if not candidates:
                return None
            for pk, uuid, version in candidates:
                if leases.take(pk, self.user):
                    # A colleague may have approved it, and let go of it, since it was listed.
                    if acordao := Acordao.objects.filter(pk=pk, version=version).first():
                        return acordao
                    leases.release(uuid, self.user)
                lost_ids.append(pk)

    def why_empty(self) -> EmptyQueue:
        if not Acordao.objects.exists():
            return EmptyQueue([gettext("No decisions have been imported yet.")], skipped=0)
        members = self.members()
        skipped = members.filter(uuid__any=self.skipped).count()
        taken = members.filter(pk__in=leases.of_others(self.user).values("pk")).count()
        open_flags = Flag.objects.filter(closed_at=None, acordao__withdrawn=False)
        flagged = 0 if self.name == "flagged" else open_flags.values("acordao").distinct().count()
        is_narrow = self.name in ("flagged", "lapsed", "doubtful") or not self.filters.is_empty

        reasons = []
        if skipped:
            reasons.append(ngettext("You skipped %d decision.", "You skipped %d decisions.", skipped) % skipped)
        if taken:
            message = ngettext("A colleague has %d decision open.", "Colleagues have %d decisions open.", taken)
            reasons.append(message % taken)
        if flagged:
            message = ngettext(
                "%d decision is flagged with a comment.", "%d decisions are flagged with a comment.", flagged
            )
            reasons.append(message % flagged)
        if is_narrow and not skipped and not taken:
            reasons.append(gettext("No more decisions match this queue. Others may still have work."))
        return EmptyQueue(reasons or [gettext("Every decision has been reviewed.")], skipped)


def _doubtful(acordaos: QuerySet[Acordao]) -> QuerySet[Acordao]:
    """Not once the header has lost a verbete since, nor once an editor has had a second look."""
    doubted = acordaos.filter(verbete_ids__contains=F("doubt__verbete_ids"), doubt__isnull=False)
    looked_at_again = Approval.objects.filter(again=True).values("acordao")
    return doubted.exclude(pk__in=looked_at_again).order_by("-doubt__strength")

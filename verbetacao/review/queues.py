"""Which decision an editor gets next."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from verbetacao.accounts.models import User
from verbetacao.catalog.search import NEWEST_FIRST, search
from verbetacao.corpus.models import PENDING, Acordao
from verbetacao.hierarchy import placement
from verbetacao.review import leases
from verbetacao.review.models import Approval, Flag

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
    name: str
    user: User
    filters: dict[str, Any]
    since: datetime  # when the editor began, so that what is approved leaves a queue of approved decisions too
    skipped: list[UUID]

    def members(self) -> QuerySet[Acordao]:
        acordaos = Acordao.objects.filter(withdrawn=False)
        open_flags = Flag.objects.filter(closed_at=None)
        if self.name == "flagged":
            mine = open_flags.filter(Q(colleague=self.user) | Q(colleague=None))
            return acordaos.filter(pk__in=mine.values("acordao")).order_by("pk")
        acordaos = search(acordaos, self.filters).exclude(pk__in=open_flags.values("acordao"))
        if self.name == "doubtful":
            # Not once the header has lost a verbete since, nor once an editor has had a second look.
            doubted = acordaos.filter(verbete_ids__contains=F("doubt__verbete_ids"), doubt__isnull=False)
            return doubted.exclude(pk__in=Approval.objects.filter(again=True).values("acordao")).order_by(
                "-doubt__strength"
            )
        if self.name == "lapsed":
            hierarchy = placement.serving()
            return acordaos.filter(hierarchy.lapsed() if hierarchy else Q(pk=None)).order_by(*NEWEST_FIRST)
        if self.name == "search":
            return acordaos.filter(Q(changed_at__lt=self.since) | PENDING).order_by(*NEWEST_FIRST)
        certainty = F("suggestion__certainty")
        orders = {
            "newest": NEWEST_FIRST,
            "uncertain": [certainty.asc(nulls_last=True)],
            "certain": [certainty.desc(nulls_last=True)],
        }
        return acordaos.filter(PENDING).order_by(*orders[self.name])

    def next(self) -> Acordao | None:
        """The first decision that nobody else has, leased to this editor."""
        lost: list[int] = []
        while True:
            free = self.members().exclude(uuid__any=self.skipped).exclude(pk__any=lost)
            free = free.exclude(pk__in=leases.of_others(self.user).values("pk"))
            found = list(free.values_list("pk", "version")[:TRIED_AT_ONCE])
            if not found:
                return None
            for pk, version in found:
                if leases.take(pk, self.user):
                    # A colleague may have approved it, and let go of it, since it was listed.
                    if acordao := Acordao.objects.filter(pk=pk, version=version).first():
                        return acordao
                    leases.release(self.user, pk=pk)
                lost.append(pk)

    def why_empty(self) -> dict[str, Any]:
        members = self.members()
        skipped = members.filter(uuid__any=self.skipped).count()
        taken = members.filter(pk__in=leases.of_others(self.user).values("pk")).count()
        flagged = (
            0
            if self.name == "flagged"
            else Flag.objects.filter(closed_at=None, acordao__withdrawn=False).values("acordao").distinct().count()
        )
        reasons = [
            skipped and ngettext("You skipped %d decision.", "You skipped %d decisions.", skipped) % skipped,
            taken
            and ngettext("A colleague has %d decision open.", "Colleagues have %d decisions open.", taken) % taken,
            flagged
            and ngettext("%d decision is flagged with a comment.", "%d decisions are flagged with a comment.", flagged)
            % flagged,
        ]
        if not Acordao.objects.exists():
            reasons = [gettext("No decisions have been imported yet.")]
        elif (
            not skipped and not taken and (self.name in ("flagged", "lapsed", "doubtful") or any(self.filters.values()))
        ):
            reasons.append(gettext("No more decisions match this queue. Others may still have work."))
        return {
            "reasons": list(filter(None, reasons)) or [gettext("Every decision has been reviewed.")],
            "skipped": skipped,
        }

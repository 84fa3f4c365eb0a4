"""The admins' pages for what is held and for the seals."""

from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Max, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from ontology.text.cleaning import one_line
from verbetacao.accounts.access import SignedInRequest, for_admins
from verbetacao.core.errors import UserError
from verbetacao.core.web import is_id, page_of, redirect_back
from verbetacao.corpus.history import import_batch
from verbetacao.corpus.jobs import SETTLE_HOLDS, SettlingArguments
from verbetacao.corpus.matching import lookup
from verbetacao.corpus.matching.marks import Marks
from verbetacao.corpus.models import Acordao
from verbetacao.corpus.secrecy import settling
from verbetacao.corpus.secrecy.cases import cases_of
from verbetacao.corpus.secrecy.holds import open_holds
from verbetacao.corpus.secrecy.models import Seal, SealKind, Settlement
from verbetacao.corpus.secrecy.settling import HELD_AS
from verbetacao.jobs.models import Job
from verbetacao.jobs.queueing import enqueue

LONGEST_REASON = 2000


@for_admins
def held(request: SignedInRequest) -> HttpResponse:
    counts = {kind: Count("pk", filter=condition) for kind, condition in HELD_AS.items()}
    totals = open_holds().aggregate(newest=Max("pk"), **counts)
    kind = request.GET.get("kind", "")
    if kind not in HELD_AS:
        kind = "duplicates" if totals["duplicates"] and not totals["seals"] else "seals"
    holds = open_holds().filter(HELD_AS[kind]).select_related("acordao", "seal", "twin", "copy_of")
    page = page_of(request, holds.order_by("acordao", "pk"))
    context = {"kind": kind, "totals": totals, "total": totals[kind], "page": page, "cases": cases_of(list(page))}
    return render(request, "corpus/held.html", context)


@for_admins
@require_POST
def settle(request: SignedInRequest, kind: str) -> HttpResponse:
    """A button's value is the settlement, and then the hold if it is for one alone."""
    settlement, _colon, single = request.POST.get("settle", "").partition(":")
    if kind not in HELD_AS or settlement not in Settlement.values:
        raise Http404
    up_to = request.POST.get("all_up_to", "")
    if is_id(up_to) and not single:
        if kind == "seals" and settlement == Settlement.RELEASED:
            raise UserError(_("What might be a sealed decision is released only from the page that shows it."))
        asked = SettlingArguments(held_as=kind, settlement=settlement, up_to=int(up_to))
        return redirect(enqueue(SETTLE_HOLDS, asked, request.user))
    ticked = list(filter(is_id, [single] if single else request.POST.getlist("hold")))
    holds = open_holds().filter(HELD_AS[kind], pk__in=ticked)
    count = settling.settle(list(holds.values_list("pk", flat=True)), Settlement(settlement), request.user)
    if count:
        messages.success(request, ngettext("%d decision was settled.", "%d decisions were settled.", count) % count)
    else:
        messages.error(request, _("Nothing was settled: none was ticked, or a colleague has settled them."))
    return redirect(f"/admin/held/?kind={kind}")


def _named(query: str) -> Q:
    """Seals with these words in their title, or with this id or process number however it is punctuated."""
    keys = lookup.keys_of(Marks.of({"source_id": query, "processo": query}))
    return Q(title__icontains=query) | Q(pk__any=lookup.SEALS.find([keys], lookup.FOR_SEALS)[0])


@for_admins
def seals(request: SignedInRequest) -> HttpResponse:
    lifted = "lifted" in request.GET
    found = Seal.listed().filter(lifted_at__isnull=not lifted)
    if query := request.GET.get("q", "").strip()[:200]:
        found = found.filter(_named(query))
    job_id = request.GET.get("import", "")
    job = Job.objects.filter(pk=job_id).first() if is_id(job_id) else None
    if job:
        found = found.filter(batch=import_batch(job.pk))
    order = "-lifted_at" if lifted else "-pk"
    page = page_of(request, found.select_related("imposed_by", "lifted_by").defer("marks").order_by(order), 50)
    known = set(Acordao.objects.filter(uuid__in=[seal.decision for seal in page]).values_list("uuid", flat=True))
    total = found.count() if job and not lifted and not query else 0
    context = {"page": page, "known": known, "lifted": lifted, "job": job, "total": total}
    return render(request, "corpus/seals.html", context)


def _reason(request: SignedInRequest) -> str:
    return one_line(request.POST.get("because", "")[:LONGEST_REASON])


@for_admins
@require_POST
def lift_imported(request: SignedInRequest, job_id: int) -> HttpResponse:
    """For an import that read secrecy from the wrong column."""
    ids = list(Seal.listed().filter(batch=import_batch(job_id)).values_list("pk", flat=True))
    count = settling.lift(ids, _reason(request), request.user)
    messages.success(request, ngettext("%d seal was lifted.", "%d seals were lifted.", count) % count)
    return redirect("seals")


@for_admins
def seal_of(request: SignedInRequest, uuid: UUID, kind: str) -> HttpResponse:
    seal = Seal.standing.filter(decision=uuid, kind=kind, any_court=False).first()
    if not seal:
        messages.error(request, _("That seal has already been lifted."))
        return redirect_back(request)
    return redirect("lift", seal.pk)


@for_admins
def lift(request: SignedInRequest, seal_id: int) -> HttpResponse:
    seal = get_object_or_404(Seal, pk=seal_id)
    acordao = Acordao.objects.filter(uuid=seal.decision).first() if seal.decision else None
    if request.method == "POST":
        settling.lift([seal.pk], _reason(request), request.user)
        messages.success(request, _("The seal was lifted."))
        return redirect(acordao or "seals")
    its_holds = Q(seal__decision=seal.decision, seal__kind=seal.kind) if seal.decision else Q(seal=seal)
    context = {
        "seal": seal,
        "acordao": acordao,
        "held": open_holds().filter(its_holds).count(),
        "is_secrecy": seal.kind == SealKind.SECRET,
    }
    return render(request, "corpus/lift.html", context)

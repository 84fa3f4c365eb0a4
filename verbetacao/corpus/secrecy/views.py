"""The admins' pages for what is held and for the seals."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Max, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from ontology.headers.grammar import write
from ontology.text.cleaning import one_line
from verbetacao.accounts.access import SignedInRequest, for_admins
from verbetacao.core.errors import UserError
from verbetacao.core.web import back, page_of
from verbetacao.corpus.matching import lookup
from verbetacao.corpus.matching.marks import Marks
from verbetacao.corpus.models import Acordao
from verbetacao.corpus.secrecy import settling
from verbetacao.corpus.secrecy.holds import open_holds
from verbetacao.corpus.secrecy.models import Hold, Seal, SealKind, Settlement
from verbetacao.corpus.secrecy.settling import KINDS
from verbetacao.corpus.vocabulary import current_vocabulary
from verbetacao.imports.undoing import batch_name
from verbetacao.jobs.models import Job
from verbetacao.jobs.queueing import enqueue

COMPARED_WORDS = 400
LONGEST_REASON = 2000
Piece = tuple[str, bool]  # some words, and whether the other text lacks them


@dataclass(frozen=True)
class Case:
    """A held decision beside the one that it may be."""

    hold: Hold
    other: Acordao | None  # none for a seal whose decision the site does not have
    our_header: str
    their_header: str
    our_text: list[Piece]
    their_text: list[Piece]


def _differences(one: str, other: str) -> tuple[list[Piece], list[Piece]]:
    ours, theirs = (text.split(maxsplit=COMPARED_WORDS) for text in (one, other))
    pieces: tuple[list[Piece], list[Piece]] = ([], [])
    matcher = SequenceMatcher(None, ours, theirs, autojunk=False)
    # Texts that have little in common are easier to read unmarked.
    alike = matcher.ratio() > 0.5
    for change, start, end, their_start, their_end in matcher.get_opcodes():
        for side, words in zip(pieces, (ours[start:end], theirs[their_start:their_end]), strict=True):
            if words:
                side.append((" ".join(words), alike and change != "equal"))
    return pieces


def _cases(holds: list[Hold]) -> list[Case]:
    sealed = Acordao.objects.in_bulk([hold.seal.decision for hold in holds if hold.seal], field_name="uuid")
    vocabulary = current_vocabulary()
    cases = []
    for hold in holds:
        other = sealed.get(hold.seal.decision) if hold.seal else hold.twin
        text = other.ementa if other else next(iter(hold.seal.marks["ementas"] if hold.seal else ()), "")
        our_header = write(vocabulary.groups(hold.acordao.header))
        their_header = write(vocabulary.groups(other.header)) if other else ""
        cases.append(Case(hold, other, our_header, their_header, *_differences(hold.acordao.ementa, text)))
    return cases


@for_admins
def held(request: SignedInRequest) -> HttpResponse:
    counts = {kind: Count("pk", filter=condition) for kind, condition in KINDS.items()}
    totals = open_holds().aggregate(newest=Max("pk"), **counts)
    kind = request.GET.get("kind", "")
    if kind not in KINDS:
        kind = "duplicates" if totals["duplicates"] and not totals["seals"] else "seals"
    holds = open_holds().filter(KINDS[kind]).select_related("acordao", "seal", "twin")
    page = page_of(request, holds.order_by("acordao", "pk"))
    context = {"kind": kind, "totals": totals, "total": totals[kind], "page": page, "cases": _cases(list(page))}
    return render(request, "corpus/held.html", context)


@for_admins
@require_POST
def settle(request: SignedInRequest, kind: str) -> HttpResponse:
    """A button's value is the settlement, and then the hold if it is for one alone."""
    settlement, _colon, single = request.POST.get("settle", "").partition(":")
    if kind not in KINDS or settlement not in Settlement.values:
        raise Http404
    up_to = request.POST.get("all_up_to", "")
    if _is_id(up_to) and not single:
        if kind == "seals" and settlement == Settlement.RELEASED:
            raise UserError(_("What might be a sealed decision is released only from the page that shows it."))
        return redirect(enqueue("settle-holds", request.user, held_as=kind, settlement=settlement, up_to=int(up_to)))
    ticked = list(filter(_is_id, [single] if single else request.POST.getlist("hold")))
    holds = open_holds().filter(KINDS[kind], pk__in=ticked)
    count = settling.settle(list(holds.values_list("pk", flat=True)), Settlement(settlement), request.user)
    if count:
        messages.success(request, ngettext("%d decision was settled.", "%d decisions were settled.", count) % count)
    else:
        messages.error(request, _("Nothing was settled: none was ticked, or a colleague has settled them."))
    return redirect(f"/admin/held/?kind={kind}")


def _is_id(text: str) -> bool:
    return text.isascii() and text.isdecimal() and len(text) < 18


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
    job = (
        Job.objects.filter(kind="import", pk=request.GET["import"]).first()
        if _is_id(request.GET.get("import", ""))
        else None
    )
    if job:
        found = found.filter(batch=batch_name(job.pk))
    order = "-lifted_at" if lifted else "-pk"
    page = page_of(request, found.select_related("imposed_by", "lifted_by").defer("marks").order_by(order), 50)
    known = set(Acordao.objects.filter(uuid__in=[seal.decision for seal in page]).values_list("uuid", flat=True))
    total = found.count() if job and not lifted and not query else 0
    return render(
        request, "corpus/seals.html", {"page": page, "known": known, "lifted": lifted, "job": job, "total": total}
    )


def _reason(request: SignedInRequest) -> str:
    return one_line(request.POST.get("because", "")[:LONGEST_REASON])


@for_admins
@require_POST
def lift_imported(request: SignedInRequest, job_id: int) -> HttpResponse:
    """For an import that read secrecy from the wrong column."""
    ids = list(Seal.listed().filter(batch=batch_name(job_id)).values_list("pk", flat=True))
    count = settling.lift(ids, _reason(request), request.user)
    messages.success(request, ngettext("%d seal was lifted.", "%d seals were lifted.", count) % count)
    return redirect("seals")


@for_admins
def seal_of(request: SignedInRequest, uuid: UUID, kind: str) -> HttpResponse:
    seal = Seal.standing.filter(decision=uuid, kind=kind, any_court=False).first()
    if not seal:
        messages.error(request, _("That seal has already been lifted."))
        return back(request)
    return redirect("lift", seal.pk)


@for_admins
def lift(request: SignedInRequest, seal_id: int) -> HttpResponse:
    seal = get_object_or_404(Seal, pk=seal_id)
    acordao = Acordao.objects.filter(uuid=seal.decision).first() if seal.decision else None
    if request.method == "POST":
        settling.lift([seal.pk], _reason(request), request.user)
        messages.success(request, _("The seal was lifted."))
        return redirect(acordao or "seals")
    context = {
        "seal": seal,
        "acordao": acordao,
        "held": open_holds()
        .filter(Q(seal__decision=seal.decision, seal__kind=seal.kind) if seal.decision else Q(seal=seal))
        .count(),
        "is_secrecy": seal.kind == SealKind.SECRET,
    }
    return render(request, "corpus/lift.html", context)

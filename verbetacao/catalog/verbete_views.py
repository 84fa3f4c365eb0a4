"""The pages that show the verbetes. Those that change them are in `verbetacao.vocabulary`."""

from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from verbetacao.accounts.access import SignedInRequest, for_editors, for_readers
from verbetacao.catalog import statistics
from verbetacao.catalog.skos import as_skos
from verbetacao.core.web import attachment, page_of
from verbetacao.corpus import spellings
from verbetacao.corpus.models import Spelling, Verbete
from verbetacao.corpus.vocabulary import current_vocabulary
from verbetacao.hierarchy import placement
from verbetacao.vocabulary import autocomplete, editing
from verbetacao.vocabulary.models import VocabularyEdit

# A verbete is never deleted, so one that an undone import brought is still there, in no header.
USED = Q(listed=True) | Q(uses__gt=0) | Exists(Spelling.objects.filter(verbete=OuterRef("pk"), uses__gt=0))
SHOWN = {"": USED & Q(retired=False), "new": Q(confirmed=False), "retired": Q(retired=True), "unused": ~USED}
FOUND = 200


@for_editors
def verbetes(request: SignedInRequest) -> HttpResponse:
    show = request.GET.get("show", "")
    query = request.GET.get("q", "")[:200]
    vocabulary = current_vocabulary()
    rows: Any = Verbete.objects.filter(SHOWN.get(show, Q()), successors=[]).order_by("-uses", "pk")
    if query:
        ranked = [match.verbete for match in autocomplete.complete(query, vocabulary, most=FOUND)]
        exact = spellings.find([query]).get(query, [])
        found = Verbete.objects.in_bulk([*exact, *ranked])
        rows = [found[pk] for pk in dict.fromkeys([*exact, *ranked])]
    page = page_of(request, rows, 50)
    hierarchy = placement.serving()
    context = {
        "page": page,
        "rows": [(each, hierarchy.names(hierarchy.of_label(each.label)) if hierarchy else []) for each in page],
        "show": show,
        "unconfirmed": Verbete.objects.filter(confirmed=False, successors=[]).count(),
    }
    return render(request, "catalog/verbetes.html", context)


@for_editors
def verbete(request: SignedInRequest, verbete_id: int) -> HttpResponse:
    found = get_object_or_404(Verbete, pk=verbete_id)
    vocabulary = current_vocabulary()
    hierarchy = placement.serving()
    context = {
        "verbete": found,
        "headers": editing.holders(found.pk).count(),
        "successors": [vocabulary.verbetes[each] for each in vocabulary.resolve(found.pk)] if found.successors else [],
        "spellings": list(found.spellings.filter(uses__gt=0).order_by("-uses")[:50]),
        "categories": hierarchy.names(hierarchy.of_label(found.label)) if hierarchy else [],
        "relations": [(_("Broader terms"), found.broader.all()), (_("Narrower terms"), found.narrower.all()[:200])],
        "alike": [
            vocabulary.verbetes[match.verbete]
            for match in autocomplete.complete(found.label, vocabulary)
            if match.verbete != found.pk
        ],
        "edits": VocabularyEdit.objects.filter(verbete_ids__contains=[found.pk])
        .select_related("user")
        .defer("before")[:20],
    }
    return render(request, "catalog/verbete.html", context)


@for_readers
def skos(request: SignedInRequest) -> HttpResponse:
    return attachment("verbetes.ttl", as_skos(), "text/turtle; charset=utf-8")


@for_editors
def archive_statistics(request: SignedInRequest) -> HttpResponse:
    drawn, sample = statistics.exploration()
    return render(request, "catalog/statistics.html", {"charts": drawn, "sample": sample})

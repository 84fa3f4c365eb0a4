"""The pages that show the verbetes. Those that change them are in `verbetacao.vocabulary`."""

from django.db.models import Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from verbetacao.accounts.access import SignedInRequest, for_editors, for_readers
from verbetacao.catalog import statistics
from verbetacao.catalog.skos import as_skos
from verbetacao.core.web import attachment, page_of
from verbetacao.corpus.verbetes import spellings
from verbetacao.corpus.verbetes.models import PUBLIC_VERBETE, Spelling, Verbete
from verbetacao.corpus.verbetes.vocabulary import Vocabulary, current_vocabulary
from verbetacao.hierarchy import placement
from verbetacao.vocabulary import autocomplete
from verbetacao.vocabulary.changes import decisions_with
from verbetacao.vocabulary.models import VocabularyEdit

# A verbete is never deleted, so one that an undone import brought is still there, in no header.
IN_ANY_HEADER = Exists(Spelling.objects.filter(verbete=OuterRef("pk"), uses__gt=0))
USED = PUBLIC_VERBETE | IN_ANY_HEADER
LISTS = {"": USED & Q(retired=False), "new": Q(confirmed=False), "retired": Q(retired=True), "unused": ~USED}
LONGEST_QUERY = 200
MOST_FOUND = 200
MOST_SPELLINGS = 50
MOST_NARROWER = 200
LATEST_EDITS = 20


@for_editors
def verbetes(request: SignedInRequest) -> HttpResponse:
    show = request.GET.get("show", "")
    query = request.GET.get("q", "")[:LONGEST_QUERY]
    vocabulary = current_vocabulary()
    categories = placement.serving_categories(vocabulary)
    listed = Verbete.objects.filter(LISTS.get(show, Q()), successors=[]).order_by("-uses", "pk")
    # An import may be adding verbetes meanwhile.
    listed = listed.filter(pk__lte=max(vocabulary.verbetes, default=0))
    page = page_of(request, _found(query, vocabulary) if query else listed, 50)
    context = {
        "page": page,
        "rows": [(verbete, categories.names_of(categories.of_verbete(verbete.pk))) for verbete in page],
        "show": show,
        "unconfirmed": Verbete.objects.filter(confirmed=False, successors=[]).count(),
    }
    return render(request, "catalog/verbetes.html", context)


def _found(query: str, vocabulary: Vocabulary) -> list[Verbete]:
    """The verbete of that very name first, even if it is retired or hidden."""
    exact_ids = vocabulary.current_ids(spellings.find_one(query))
    near_ids = [match.verbete_id for match in autocomplete.complete(query, vocabulary, most=MOST_FOUND)]
    ids = list(dict.fromkeys(exact_ids + near_ids))
    by_id = Verbete.objects.in_bulk(ids)
    return [by_id[verbete_id] for verbete_id in ids]


@for_editors
def verbete(request: SignedInRequest, verbete_id: int) -> HttpResponse:
    found = get_object_or_404(Verbete, pk=verbete_id)
    vocabulary = current_vocabulary()
    categories = placement.serving_categories(vocabulary)
    alike_ids = [match.verbete_id for match in autocomplete.complete(found.label, vocabulary)]
    edits = VocabularyEdit.objects.filter(verbete_ids__contains=[found.pk]).select_related("user").defer("before")
    context = {
        "verbete": found,
        "headers": decisions_with(found.pk).count(),
        "successors": [vocabulary.verbetes[heir] for heir in vocabulary.current_ids(found.successors)],
        "spellings": list(found.spellings.filter(uses__gt=0).order_by("-uses")[:MOST_SPELLINGS]),
        "categories": categories.names_of(categories.of_verbete(found.pk)),
        "relations": [
            (_("Broader terms"), found.broader.all()),
            (_("Narrower terms"), found.narrower.all()[:MOST_NARROWER]),
        ],
        "alike": [vocabulary.verbetes[alike_id] for alike_id in alike_ids if alike_id != found.pk],
        "edits": edits[:LATEST_EDITS],
    }
    return render(request, "catalog/verbete.html", context)


@for_readers
def skos(request: SignedInRequest) -> HttpResponse:
    return attachment("verbetes.ttl", as_skos(), "text/turtle; charset=utf-8")


@for_editors
def archive_statistics(request: SignedInRequest) -> HttpResponse:
    sample = statistics.sample()
    context = {"charts": statistics.charts(sample.found), "sample": sample.decisions}
    return render(request, "catalog/statistics.html", context)

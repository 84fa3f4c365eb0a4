import hashlib
from dataclasses import asdict, dataclass

import msgspec
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.parameters import Parameters
from ontology.hierarchy.tree import Tree
from verbetacao.accounts.access import SignedInRequest, for_admins
from verbetacao.core.forms import filled_in_values
from verbetacao.core.web import page_of, posted_data, redirect_back
from verbetacao.hierarchy import placement, reshaping, versions
from verbetacao.hierarchy.forms import BuildForm, ListsForm, TreeEditForm
from verbetacao.hierarchy.jobs import (
    BUILD_HIERARCHY,
    COMPARE_METHODS,
    HIERARCHY_PUBLISHED,
    BuildArguments,
    ComparisonArguments,
)
from verbetacao.hierarchy.measuring import differences
from verbetacao.hierarchy.models import Hierarchy, Status
from verbetacao.hierarchy.pages import cards, charts
from verbetacao.jobs.queueing import announce, enqueue

NO_CATEGORY = 0  # in the address of the page for the concepts that have none
ROOTS_A_PAGE = 100
MOVES_SHOWN = 200


@dataclass(frozen=True)
class _Working:
    """The version that admins edit, which every page of the hierarchy is about."""

    version: Hierarchy
    tree: Tree


def _working() -> _Working | None:
    found = placement.working()
    return _Working(Hierarchy.objects.get(pk=found.id), found.tree) if found else None


def _render(request: SignedInRequest, template: str, working: _Working | None, **context: object) -> HttpResponse:
    if working:
        context |= {"version": working.version, "tree": working.tree}
    return render(request, template, context)


@for_admins
def overview(request: SignedInRequest) -> HttpResponse:
    working = _working()
    if not working:
        return render(request, "hierarchy/hierarchy.html")
    return _render(
        request,
        "hierarchy/hierarchy.html",
        working,
        cards=cards.category_cards(working.tree, working.version.summary),
        uncategorised=cards.uncategorised_roots(working.tree),
        matches=cards.search(working.tree, request.GET.get("q", "")),
    )


@for_admins
def category(request: SignedInRequest, category_id: int) -> HttpResponse:
    working = _working()
    if not working or category_id not in (NO_CATEGORY, *working.tree.categories):
        return redirect("hierarchy")
    roots = working.tree.roots(None if category_id == NO_CATEGORY else category_id)
    page = page_of(request, roots, ROOTS_A_PAGE)
    return _render(
        request,
        "hierarchy/category.html",
        working,
        category_id=category_id,
        category=working.tree.categories.get(category_id),
        summary=working.version.summary.categories.get(category_id),
        page=page,
        branches=cards.branches(working.tree, page),
    )


@for_admins
def cluster_map(request: SignedInRequest) -> HttpResponse:
    working = _working()
    if not working:
        return redirect("hierarchy")
    shown = [charts.cluster_map(working.tree), charts.sizes(working.tree, working.version.summary)]
    return _render(request, "hierarchy/map.html", working, charts=shown)


@for_admins
@require_POST
def edit(request: SignedInRequest) -> HttpResponse:
    form = TreeEditForm(request.POST)
    asked = form.edit(leaving=request.POST.getlist("leaving"))
    with versions.editing(form.cleaned_data["seen"], request.user) as tree:
        message = reshaping.apply(tree, asked)
    messages.success(request, message)
    return redirect_back(request)


@for_admins
@require_POST
def step(request: SignedInRequest, action: str, seen: int) -> HttpResponse:
    match action:
        case "undo":
            versions.undo(seen)
            return redirect_back(request)
        case "discard":
            versions.discard(seen)
        case "publish":
            versions.publish(seen)
            announce(HIERARCHY_PUBLISHED, request.user)
            messages.success(request, _("Published. Exports now carry these categories."))
        case _:
            raise Http404
    return redirect("hierarchy")


@for_admins
def compare(request: SignedInRequest) -> HttpResponse:
    working = _working()
    if not working or working.version.status == Status.PUBLISHED:
        return redirect("hierarchy")
    published = placement.published()
    difference = differences.difference(published.tree if published else Tree(), working.tree)
    moves = difference.moved[:MOVES_SHOWN]
    return _render(request, "hierarchy/compare.html", working, difference=difference, moves=moves, first=not published)


@for_admins
def history(request: SignedInRequest) -> HttpResponse:
    ever_published = Hierarchy.objects.exclude(published_at=None).select_related("user")
    return _render(request, "hierarchy/versions.html", _working(), page=page_of(request, ever_published))


@for_admins
@require_POST
def restore(request: SignedInRequest, version_id: int, seen: int) -> HttpResponse:
    version = get_object_or_404(Hierarchy, pk=version_id)
    versions.restore(seen, version.pk, request.user)
    return redirect("hierarchy-compare")


@for_admins
def build(request: SignedInRequest) -> HttpResponse:
    working = _working()
    last_asked = asdict(working.version.built.asked) if working else None
    form = BuildForm(posted_data(request), initial=last_asked)
    if not form.is_valid():
        return _render(request, "hierarchy/build.html", working, form=form)
    parameters = Parameters(**filled_in_values(form))
    if "compare" in request.POST:
        return redirect(enqueue(COMPARE_METHODS, ComparisonArguments(parameters), request.user))
    return redirect(enqueue(BUILD_HIERARCHY, BuildArguments(parameters), request.user))


@for_admins
def lists(request: SignedInRequest) -> HttpResponse:
    working = _working()
    current = working.tree.lists if working else WordLists()
    # The form sends this back, which tells whether the lists that the admin edited are still the current ones.
    state = hashlib.sha256(msgspec.json.encode(current)).hexdigest()
    form = ListsForm(posted_data(request), initial=asdict(current))
    if form.is_valid():
        if request.POST.get("state") == state:
            parameters = working.version.built.asked if working else Parameters()
            edited = msgspec.convert(form.cleaned_data, WordLists)
            return redirect(enqueue(BUILD_HIERARCHY, BuildArguments(parameters, edited), request.user))
        form.add_error(
            None, _("Someone changed these lists while you were editing them. Saving again replaces what they did.")
        )
    return _render(request, "hierarchy/lists.html", working, form=form, state=state)

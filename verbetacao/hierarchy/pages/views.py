from collections import defaultdict
from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.tree import Tree
from ontology.text.folding import fold
from verbetacao.accounts.access import SignedInRequest, for_admins
from verbetacao.core.forms import given, valid
from verbetacao.core.web import back, page_of, posted
from verbetacao.hierarchy import charts, placement, reshaping, summaries, versions
from verbetacao.hierarchy.forms import BuildForm, ListsForm, TreeEditForm
from verbetacao.hierarchy.jobs import BUILD_HIERARCHY, COMPARE_METHODS, HIERARCHY_PUBLISHED, BuildArguments
from verbetacao.hierarchy.models import Hierarchy, Status
from verbetacao.imports.identity import _digest as digest
from verbetacao.jobs.queueing import announce, enqueue

ROOTS_ON_A_CARD = 14
FOUND = 60
MOVES_SHOWN = 200


def _working() -> dict[str, Any]:
    """What every page of the hierarchy shows."""
    working = placement.working()
    return {"version": Hierarchy.objects.get(pk=working.id), "tree": working.tree} if working else {}


def _concepts(tree: Tree, keys: list[str]) -> list[tuple[str, Any]]:
    return [(key, tree.concepts[key]) for key in keys]


@for_admins
def overview(request: SignedInRequest) -> HttpResponse:
    context = _working()
    if context:
        tree = context["tree"]
        summary = context["version"].summary
        query = fold(request.GET.get("q", ""))
        cards = [
            {
                "id": number,
                "category": category,
                "roots": _concepts(tree, roots[:ROOTS_ON_A_CARD]),
                "more": len(roots[ROOTS_ON_A_CARD:]),
            }
            | (stats := summary["categories"][str(number)])
            | {"share": stats["decisions"] / max(summary["decisions"], 1)}
            for number, category in tree.categories.items()
            for roots in [tree.roots(number)]
        ]
        found = (
            [
                key
                for key, concept in tree.concepts.items()
                if f" {query}" in f" {fold(concept.word)}" or key in tree.lists.concepts(query)
            ]
            if query
            else []
        )
        context |= {
            "cards": sorted(cards, key=lambda card: fold(card["category"].name)),
            "loose": _concepts(tree, tree.roots(None)[: 3 * ROOTS_ON_A_CARD]),
            "found": [
                (key, concept, tree.categories.get(tree.category_of(key)))
                for key, concept in _concepts(tree, found[:FOUND])
            ],
        }
    return render(request, "hierarchy/hierarchy.html", context)


@for_admins
def category(request: SignedInRequest, category_id: int) -> HttpResponse:
    """Zero stands for the concepts that have no category."""
    context = _working()
    if not context or (category_id and category_id not in context["tree"].categories):
        return redirect("hierarchy")
    tree = context["tree"]
    children = defaultdict(list)
    for key, concept in sorted(tree.concepts.items(), key=lambda pair: -pair[1].count):
        children[concept.parent].append(key)

    def below(key: str) -> list[tuple[str, Any, str]]:
        found = list(children[key])
        for each in found:
            found.extend(children[each])
        return [
            (each, concept, tree.concepts[concept.parent].word if concept.parent != key else "")
            for each, concept in _concepts(tree, found)
        ]

    page = page_of(request, tree.roots(category_id or None), 100)
    context |= {
        "id": category_id,
        "category": tree.categories.get(category_id),
        "stats": context["version"].summary["categories"].get(str(category_id)),
        "page": page,
        "roots": [(key, tree.concepts[key], below(key)) for key in page],
    }
    return render(request, "hierarchy/category.html", context)


@for_admins
def cluster_map(request: SignedInRequest) -> HttpResponse:
    context = _working()
    if not context:
        return redirect("hierarchy")
    context["charts"] = [charts.cluster_map(context["tree"]), charts.sizes(context["tree"], context["version"].summary)]
    return render(request, "hierarchy/map.html", context)


@for_admins
@require_POST
def edit(request: SignedInRequest) -> HttpResponse:
    values = valid(TreeEditForm(request.POST))
    with versions.editing(values["seen"], request.user) as tree:
        done = reshaping.apply(tree, values, request.POST.getlist("leaving"))
    messages.success(request, done)
    return back(request)


@for_admins
@require_POST
def step(request: SignedInRequest, action: str, seen: int) -> HttpResponse:
    if action not in ("publish", "undo", "discard"):
        raise Http404
    getattr(versions, action)(seen)
    if action == "publish":
        announce(HIERARCHY_PUBLISHED, request.user)
        messages.success(request, _("Published. Exports now carry these categories."))
    return back(request) if action == "undo" else redirect("hierarchy")


@for_admins
def compare(request: SignedInRequest) -> HttpResponse:
    context = _working()
    published = placement.published()
    if not context or context["version"].status == Status.PUBLISHED:
        return redirect("hierarchy")
    difference = summaries.difference(published.tree if published else Tree(), context["tree"])
    return render(
        request,
        "hierarchy/compare.html",
        context | {"difference": difference, "moved": difference.moved[:MOVES_SHOWN], "first": not published},
    )


@for_admins
def history(request: SignedInRequest) -> HttpResponse:
    page = page_of(request, Hierarchy.objects.exclude(published_at=None).select_related("user"))
    return render(request, "hierarchy/versions.html", _working() | {"page": page})


@for_admins
@require_POST
def restore(request: SignedInRequest, version_id: int, seen: int) -> HttpResponse:
    versions.restore(seen, get_object_or_404(Hierarchy, pk=version_id).pk, request.user)
    return redirect("hierarchy-compare")


@for_admins
def build(request: SignedInRequest) -> HttpResponse:
    context = _working()
    form = BuildForm(posted(request), initial=context["version"].built["asked"] if context else None)
    if form.is_valid():
        return redirect(
            enqueue(
                COMPARE_METHODS if "compare" in request.POST else BUILD_HIERARCHY,
                BuildArguments(given(form)),
                request.user,
            )
        )
    return render(request, "hierarchy/build.html", context | {"form": form})


@for_admins
def lists(request: SignedInRequest) -> HttpResponse:
    context = _working()
    current = asdict(context["tree"].lists if context else WordLists())
    form = ListsForm(posted(request), initial=current)
    state = str(digest(current))
    if form.is_valid():
        if request.POST.get("state") == state:
            parameters = context["version"].built["asked"] if context else {}
            return redirect(enqueue(BUILD_HIERARCHY, BuildArguments(parameters, form.cleaned_data), request.user))
        form.add_error(
            None, _("Someone changed these lists while you were editing them. Saving again replaces what they did.")
        )
    return render(request, "hierarchy/lists.html", context | {"form": form, "state": state})

from collections import defaultdict

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from ontology.text.folding import label_key
from verbetacao.api import schemas
from verbetacao.api.base import Endpoint, FileEndpoint, PageQuery, next_page, parameters
from verbetacao.catalog.skos import as_skos
from verbetacao.core.db.queries import snapshot
from verbetacao.core.web import attachment
from verbetacao.corpus.models import Verbete
from verbetacao.hierarchy import placement, withholding
from verbetacao.vocabulary import exporting


class VerbeteQuery(PageQuery):
    q = schemas.text(required=False, max_length=500, help_text="Part of a label or of a synonym.")


class Verbetes(Endpoint):
    @extend_schema(
        operation_id="list_verbetes",
        summary="List the verbetes",
        parameters=[VerbeteQuery],
        responses={200: schemas.page("VerbetePage", schemas.VERBETE)} | schemas.FAILURES,
    )
    @snapshot()
    def get(self, request: Request) -> Response:
        """The vocabulary. A merged verbete appears among the synonyms of the one that it became."""
        asked = parameters(VerbeteQuery, request)
        hierarchy = placement.published()
        rest = [each for each in exporting.descriptors() if int(each.ref) > asked["cursor"]]
        if wanted := label_key(asked.get("q", "")):
            rest = [each for each in rest if any(wanted in label_key(name) for name in (each.label, *each.synonyms))]
        found = sorted(rest, key=lambda each: int(each.ref))[: asked["page_size"]]
        uses = dict(Verbete.objects.filter(pk__any=[int(each.ref) for each in found]).values_list("pk", "uses"))
        results = [
            {name: getattr(each, name) for name in ("label", "synonyms", "note", "codes", "retired")}
            | {"id": int(each.ref), "broader": list(map(int, each.broader)), "uses": uses[int(each.ref)]}
            | {"categories": hierarchy.names(hierarchy.of_label(each.label)) if hierarchy else []}
            for each in found
        ]
        return Response(
            {"next": next_page(request, int(found[-1].ref)) if len(rest) > len(found) else None, "results": results}
        )


class Hierarchy(Endpoint):
    @extend_schema(
        operation_id="get_hierarchy",
        summary="Read the categories",
        responses={200: schemas.HIERARCHY} | schemas.FAILURES,
    )
    def get(self, request: Request) -> Response:
        """The published categories and their concepts. Empty until an admin publishes a hierarchy."""
        hierarchy = placement.published()
        concepts = defaultdict(list)
        if not hierarchy:
            return Response({"version": None, "categories": []})
        tree = withholding.public_tree(hierarchy.tree)
        for key, concept in tree.concepts.items():
            concepts[tree.category_of(key)].append({"key": key, "word": concept.word, "parent": concept.parent})
        categories = [{"id": number, "name": name, "concepts": concepts[number]} for number, name in tree.by_name()]
        return Response({"version": hierarchy.id, "categories": categories})


class Skos(FileEndpoint):
    @extend_schema(
        operation_id="get_skos",
        tags=["hierarchy"],
        summary="Download the vocabulary as SKOS",
        responses={(200, "text/turtle"): OpenApiTypes.STR} | schemas.FAILURES,
    )
    def get(self, request: Request) -> HttpResponse:
        """The vocabulary as SKOS, with each published category as a collection."""
        return attachment("verbetes.ttl", as_skos(), "text/turtle; charset=utf-8")

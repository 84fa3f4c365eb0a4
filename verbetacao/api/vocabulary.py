"""The verbetes and the published hierarchy."""

from collections import defaultdict

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from ontology.text.folding import label_key
from ontology.thesaurus.skos import Descriptor
from verbetacao.api import schemas
from verbetacao.api.base import Endpoint, FileEndpoint, parameters
from verbetacao.api.paging import PageQuery, Pager
from verbetacao.catalog.skos import as_skos
from verbetacao.core.db.queries import snapshot
from verbetacao.core.web import attachment
from verbetacao.corpus.verbetes.models import Verbete
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.hierarchy import placement, withholding
from verbetacao.vocabulary.thesauri.exporting import public_descriptors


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
        vocabulary = current_vocabulary()
        categories = placement.published_categories(vocabulary)
        descriptors = public_descriptors(vocabulary)
        if wanted := label_key(asked.get("q", "")):
            descriptors = {pk: descriptor for pk, descriptor in descriptors.items() if _has_name(descriptor, wanted)}
        page = Pager.of(asked).page(descriptors)
        uses = dict(Verbete.objects.filter(pk__any=page.items).values_list("pk", "uses"))
        results = [
            {
                "label": descriptor.label,
                "synonyms": descriptor.synonyms,
                "note": descriptor.note,
                "codes": descriptor.codes,
                "retired": descriptor.retired,
                "id": verbete_id,
                "broader": [int(ref) for ref in descriptor.broader],
                "uses": uses[verbete_id],
                "categories": categories.names_of(categories.of_verbete(verbete_id)),
            }
            for verbete_id, descriptor in page.items.items()
        ]
        return Response({"next": page.next_address(request), "results": results})


def _has_name(descriptor: Descriptor, part_of_key: str) -> bool:
    return any(part_of_key in label_key(name) for name in (descriptor.label, *descriptor.synonyms))


class Hierarchy(Endpoint):
    @extend_schema(
        operation_id="get_hierarchy",
        summary="Read the categories",
        responses={200: schemas.HIERARCHY} | schemas.FAILURES,
    )
    @snapshot()
    def get(self, request: Request) -> Response:
        """The published categories and their concepts. Empty until an admin publishes a hierarchy."""
        categories = placement.published_categories(current_vocabulary())
        concepts = _public_concepts()
        described = [
            {"id": category_id, "name": name, "concepts": concepts[category_id]}
            for category_id, name in categories.alphabetical()
        ]
        return Response({"version": categories.version_id, "categories": described})


def _public_concepts() -> dict[int | None, list[dict[str, str | None]]]:
    """By category id. Only the hierarchy of stems has concepts."""
    concepts = defaultdict(list)
    if published := placement.published():
        tree = withholding.public_tree(published.tree)
        for key, concept in tree.concepts.items():
            concepts[tree.category_of(key)].append({"key": key, "word": concept.word, "parent": concept.parent})
    return concepts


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

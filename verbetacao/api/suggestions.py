from typing import Any

from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from classifier.records import Document
from ontology.headers.grammar import Style
from ontology.text.cleaning import clean
from verbetacao.accounts.models import Scope
from verbetacao.api import schemas
from verbetacao.api.base import Endpoint, checked
from verbetacao.api.errors import Unavailable
from verbetacao.corpus.models import MAX_EMENTA, Preferences
from verbetacao.corpus.verbetes.vocabulary import Vocabulary
from verbetacao.imports.reading.records import MAX_FIELD
from verbetacao.learning.suggesting import answers, serving
from verbetacao.learning.suggesting.evidence import VisibleEvidence, visible_evidence

MOST_TEXTS = 200
MOST_CHARACTERS = 2 * MAX_EMENTA
TEXT = schemas.shape(
    "Text",
    ementa=schemas.text(max_length=MAX_EMENTA, allow_blank=False),
    tribunal=schemas.text(required=False, max_length=MAX_FIELD),
    data=serializers.DateField(required=False, allow_null=True),
)


class Asking(schemas.Serializer):
    texts = type(TEXT)(many=True, min_length=1, max_length=MOST_TEXTS)
    evidence = schemas.Flag(
        default=True, help_text="Without it the answer is quicker, and its passages and similar decisions are empty."
    )


class Suggestions(Endpoint):
    scope = Scope.SUGGEST

    @extend_schema(
        operation_id="suggest",
        summary="Suggest headers",
        request=Asking,
        responses={200: schemas.SUGGESTIONS, 503: OpenApiResponse(schemas.ERRORS, "No model has been trained.")}
        | schemas.FAILURES,
    )
    def post(self, request: Request) -> Response:
        """Suggest a header for each text, storing nothing. Needs the scope `suggest`."""
        asked = checked(Asking, request.data)
        if sum(len(sent["ementa"]) for sent in asked["texts"]) > MOST_CHARACTERS:
            raise ValidationError({"texts": f"Together they are over the limit of {MOST_CHARACTERS} characters."})
        try:
            engine = serving.engine()
        except serving.NoModelError as error:
            raise Unavailable(str(error)) from error
        documents = [
            Document(clean(sent["ementa"]), sent.get("tribunal", ""), sent.get("data")) for sent in asked["texts"]
        ]
        style = Preferences.load().style
        results = []
        for document, proposal in zip(documents, engine.propose(documents), strict=True):
            result: dict[str, Any] = {"ementa": document.text, **answers.as_json(engine, proposal, style)}
            verbete_ids = [verbete_id for verbete_id, _probability in proposal.ranked]
            evidence = visible_evidence(engine, document, verbete_ids) if asked["evidence"] else {}
            for verbete_id, suggestion in zip(verbete_ids, result["suggestions"], strict=True):
                suggestion |= _evidence(evidence.get(verbete_id), document.text, engine.vocabulary, style)
            results.append(result)
        return Response({"model": engine.version.pk, "knows_little": engine.version.knows_little, "results": results})


def _evidence(found: VisibleEvidence | None, text: str, vocabulary: Vocabulary, style: Style) -> dict[str, list[Any]]:
    if not found:
        return {"passages": [], "similar": []}
    passages = [{"start": start, "end": end, "text": text[start:end]} for start, end in found.passages]
    similar = [
        {"uuid": acordao.uuid, "id": acordao.source_id, "verbetacao": vocabulary.header_text(acordao.header, style)}
        for acordao in found.similar
    ]
    return {"passages": passages, "similar": similar}

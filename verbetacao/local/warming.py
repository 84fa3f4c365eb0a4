"""Fill a web process's caches as it starts, so that its first visitors do not wait for them."""

from contextlib import suppress

from django.db import Error, connection
from django.urls import get_resolver

from classifier.records import Document
from verbetacao.corpus import completion, vocabulary
from verbetacao.curation import headers, placement, proposals
from verbetacao.errors import UserError
from verbetacao.learning import serving


def warm_up() -> None:
    get_resolver().check()  # imports the views
    with suppress(UserError, Error):
        engine, document = serving.engine(), Document("Registro de imóveis.")
        engine.explain(document, [verbete for verbete, _ in engine.propose([document])[0].ranked])
    with suppress(Error):
        completion.complete("registro", vocabulary.current())
        if hierarchy := placement.serving():
            hierarchy.members(0, vocabulary.current())
        headers.current()
        proposals.pending()
    connection.close()

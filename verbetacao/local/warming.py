"""Fill a web process's caches as it starts, so that its first visitors do not wait for them."""

from contextlib import suppress

from django.db import Error, connection
from django.urls import get_resolver

from classifier.records import Document
from verbetacao.core.errors import UserError
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.hierarchy import header_matrix, placement
from verbetacao.learning.suggesting import serving
from verbetacao.vocabulary import autocomplete, duplicates


def warm_up() -> None:
    get_resolver().check()  # imports the views
    with suppress(UserError, Error):
        engine = serving.engine()
        document = Document("Registro de imóveis.")
        [proposal] = engine.propose([document])
        engine.explain(document, [verbete_id for verbete_id, _ in proposal.ranked])
    with suppress(Error):
        autocomplete.complete("registro", current_vocabulary())
        placement.serving_categories(current_vocabulary()).verbetes_in(0)  # places every verbete
        header_matrix.current()
        duplicates.pending()
    connection.close()

"""The calls behind what an editor types: one verbete, or a whole header."""

from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from ontology.headers import grammar
from ontology.text.cleaning import one_line
from verbetacao.accounts.access import SignedInRequest, for_editors
from verbetacao.core.errors import UserError
from verbetacao.core.web import is_id, json_response
from verbetacao.corpus.models import MAX_HEADER
from verbetacao.corpus.verbetes import spellings
from verbetacao.corpus.verbetes.models import MAX_LABEL
from verbetacao.review.workbench import requests
from verbetacao.review.workbench.answers import ShownEntry
from verbetacao.review.workbench.presenting import Presenter
from verbetacao.vocabulary import autocomplete

MOST_EXPECTED = 50
LONGEST_TYPED_HEADER = 10 * MAX_LABEL
NEAR_MATCHES = 3
MOST_LOOKED_UP = 30  # entries of a header, past which finding their near matches would take too long


@for_editors
def complete(request: SignedInRequest) -> HttpResponse:
    text = one_line(request.GET.get("q", "")[:MAX_LABEL])
    expected = request.GET.get("expected", "").split(",")[:MOST_EXPECTED]
    expected_ids = [int(digits) for digits in expected if is_id(digits)]
    presenter = Presenter.current()
    matches = [presenter.match(match) for match in autocomplete.complete(text, presenter.vocabulary, expected_ids)]
    is_offered = bool(presenter.vocabulary.offered_ids(spellings.find_one(text)))
    could_be_new = not is_offered and any(map(str.isalnum, text))
    return json_response({"matches": matches, "new": presenter.new_label(text) if could_be_new else None})


@for_editors
@require_POST
def parse(request: SignedInRequest) -> HttpResponse:
    """A header typed as text. Each label that is not a verbete yet comes with its near matches."""
    text = requests.read(requests.Subject, request).text or ""
    typed = grammar.flattened(grammar.parse(text[:LONGEST_TYPED_HEADER]))
    labels = [label for label, _qualifies in typed]
    if len(labels) > MAX_HEADER or any(len(label) > MAX_LABEL for label in labels):
        raise UserError(_("This is too long for a header."))
    known = spellings.find(labels)
    presenter = Presenter.current()
    vocabulary = presenter.vocabulary
    header = []
    for label, qualifies in typed:
        if label in known:
            header += [presenter.entry(vocabulary.new_entry(verbete_id, qualifies)) for verbete_id in known[label]]
            continue
        entry = ShownEntry(**vars(presenter.new_label(label)), qualifies=qualifies)
        if len(labels) <= MOST_LOOKED_UP:
            matches = autocomplete.complete(label, vocabulary, most=NEAR_MATCHES)
            entry.near = [vocabulary.label(match.verbete_id) for match in matches]
        header.append(entry)
    return json_response({"header": header})

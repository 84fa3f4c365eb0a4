"""What editors change in a decision besides approving its header."""

from django.utils.translation import gettext as _

from verbetacao.accounts.models import User
from verbetacao.core.errors import ConflictError, UserError
from verbetacao.corpus.fields import DecisionFields, only
from verbetacao.corpus.header import Header
from verbetacao.corpus.models import Acordao, Action, Provenance, Revision
from verbetacao.corpus.publishing import BACK_TO_REVIEW, Publication
from verbetacao.corpus.secrecy.models import SealKind
from verbetacao.corpus.writes import Edit, save, writing

BODY_OPENING = 40  # characters, by which the body is found again in a new wording


class StaleError(ConflictError):
    def __init__(self) -> None:
        super().__init__(_("Someone changed this decision while you were working on it."))


def unchanged_since(acordao_id: int, version: int) -> Acordao:
    """Call inside `writing()`."""
    acordao = Acordao.objects.filter(pk=acordao_id, version=version).first()
    if not acordao:
        raise StaleError
    return acordao


def correct(acordao_id: int, version: int, fields: DecisionFields, user: User) -> None:
    """It can make a decision secret or withdrawn, and never the reverse."""
    unticked_seals = {flag for flag in SealKind.values if not fields.get(flag)}
    fields = only(fields, fields.keys() - unticked_seals)
    with writing():
        acordao = unchanged_since(acordao_id, version)
        if acordao.body_start and "ementa" in fields:
            fields["body_start"] = body_start(fields["ementa"], acordao)
        save([Edit(acordao, fields)], Action.CORRECT, user)


def body_start(ementa: str, acordao: Acordao) -> int:
    """Where the body begins in a new wording of an ementa that opens with its header."""
    if ementa.startswith(acordao.ementa[: acordao.body_start]):
        return acordao.body_start if len(ementa) > acordao.body_start else 0
    return max(ementa.find(acordao.body[:BODY_OPENING]), 0)


def restore_header(revision: Revision, version: int, user: User) -> None:
    """Put back the header that a revision left, with what was rejected and accepted beside it then."""
    with writing():
        acordao = unchanged_since(revision.acordao_id, version)
        header = Header.from_json(revision.after.get("header", []))
        if not header:
            raise UserError(_("That step has no header to restore."))
        rejected_ids = acordao.rejected_ids
        category_verdicts = acordao.category_verdicts
        later_steps = acordao.revisions.filter(pk__gt=revision.pk).order_by("-pk")
        for before in later_steps.values_list("before", flat=True):
            rejected_ids = before.get("rejected_ids", rejected_ids)
            category_verdicts = before.get("category_verdicts", category_verdicts)
        publication = Publication(header.without_repeats(), Provenance.REVIEWED, rejected_ids, category_verdicts)
        save([Edit(acordao, publication=publication)], Action.RESTORE, user)


def reopen(acordao_id: int, version: int, user: User) -> None:
    """Take back an approval. The decision leaves the exports and awaits review; its header stays in the history."""
    with writing():
        acordao = unchanged_since(acordao_id, version)
        save([Edit(acordao, publication=BACK_TO_REVIEW)], Action.REOPEN, user)

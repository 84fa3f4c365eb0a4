"""What editors change in a decision besides approving its header."""

from typing import Any

from django.utils.translation import gettext as _

from verbetacao.accounts.models import User
from verbetacao.core.errors import ConflictError, UserError
from verbetacao.corpus.models import Acordao, Action, Provenance, Revision
from verbetacao.corpus.secrecy.models import SealKind
from verbetacao.corpus.vocabulary import current_vocabulary
from verbetacao.corpus.writes import Edit, save, writing


class StaleError(ConflictError):
    def __init__(self) -> None:
        super().__init__(_("Someone changed this decision while you were working on it."))


def unchanged_since(acordao_id: int, version: int) -> Acordao:
    """Call inside `writing()`."""
    acordao = Acordao.objects.filter(pk=acordao_id, version=version).first()
    if not acordao:
        raise StaleError
    return acordao


def correct(acordao_id: int, version: int, values: dict[str, Any], user: User) -> None:
    """It can make a decision secret or withdrawn, and never the reverse."""
    values = {name: value for name, value in values.items() if value or name not in SealKind.values}
    with writing():
        acordao = unchanged_since(acordao_id, version)
        if acordao.body_start and "ementa" in values:
            values = values | {"body_start": body_start(values["ementa"], acordao)}
        save([Edit(acordao, values)], Action.CORRECT, user)


def body_start(ementa: str, acordao: Acordao) -> int:
    """Where the body begins in a new wording of an ementa that opens with its header."""
    if ementa.startswith(acordao.ementa[: acordao.body_start]):
        return acordao.body_start if len(ementa) > acordao.body_start else 0
    return max(ementa.find(acordao.body[:40]), 0)


def restore_header(revision: Revision, version: int, user: User) -> None:
    """Put back the header that a revision left, with the verdicts of its day and any verbete merged since replaced."""
    with writing():
        acordao = unchanged_since(revision.acordao_id, version)
        vocabulary = current_vocabulary()
        header = vocabulary.follow(revision.after.get("header", []))
        if not header:
            raise UserError(_("That step has no header to restore."))
        then = {name: getattr(acordao, name) for name in ("category_verdicts", "rejected_ids")}
        for before in acordao.revisions.filter(pk__gt=revision.pk).order_by("-pk").values_list("before", flat=True):
            then |= {name: before[name] for name in then if name in before}
        values = {
            "header": header,
            "provenance": Provenance.REVIEWED.value,
            "category_verdicts": then["category_verdicts"],
            "rejected_ids": sorted({*then["rejected_ids"]} - {entry.verbete for entry in header}),
        }
        save([Edit(acordao, values)], Action.RESTORE, user)


def reopen(acordao_id: int, version: int, user: User) -> None:
    """Take back an approval. The decision leaves the exports and awaits review; its header stays in the history."""
    with writing():
        values = {"header": [], "provenance": Provenance.NONE.value}
        save([Edit(unchanged_since(acordao_id, version), values)], Action.REOPEN, user)

"""The secrecy that a batch of rows imposes, and what the report says of seals and holds."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from verbetacao.accounts.models import User
from verbetacao.corpus.fields import HIDING_FLAGS
from verbetacao.corpus.matching.marks import Marks
from verbetacao.corpus.models import Acordao, Action, Revision
from verbetacao.corpus.secrecy.holds import open_holds
from verbetacao.corpus.secrecy.imposing import Imposed, Order, impose
from verbetacao.corpus.secrecy.models import Hold
from verbetacao.corpus.secrecy.seals import title_of
from verbetacao.imports.merging.results import RowEffect, RowResult


def impose_secrecy(results: Sequence[RowResult], user: User | None, batch: str) -> None:
    """A new secret decision has sealed all that its row says. Any other row may say more than was stored."""
    ordered = []
    for result in results:
        if result.record.secret and result.effect != RowEffect.ADDED and (order := _order_of(result)):
            ordered.append((result, order))
    if ordered:
        imposed = impose([order for _result, order in ordered], user, batch)
        for result, order in ordered:
            if result.record.only_seals:
                _report_seal(result, imposed[order])
    for result in results:
        if result.record.only_seals and result.effect == RowEffect.REJECTED:
            result.record.rejection = _("it is under secrecy, but has no id, process number or ementa to seal it by")


def _order_of(result: RowResult) -> Order | None:
    record = result.record
    marks = Marks.of(record.fields)
    decision = result.acordao.uuid if result.acordao else record.uuid
    if not (decision or marks.ids or marks.numbers or marks.ementas):
        return None
    return Order(marks, decision, title_of(record.fields))


def _report_seal(result: RowResult, imposed: Imposed) -> None:
    result.effect = RowEffect.SEALED if imposed.is_news else RowEffect.UNCHANGED
    if not imposed.reached:
        result.record.notes.append(_("no decision matches yet, so the seal waits for one"))
        return
    result.acordao = imposed.reached[0]
    if len(imposed.reached) > 1:
        result.record.notes.append(_("it may mean any of %d decisions, which are all hidden") % len(imposed.reached))


def report_hidden(results: Sequence[RowResult], since_revision: int) -> int:
    """Seals act inside the write, so what they did is read back. Returns how many other decisions they hid."""
    own_ids = {result.acordao.pk for result in results if result.acordao}
    sealing_steps = Revision.objects.filter(pk__gt=since_revision, action=Action.SEAL)
    hidden_ids = list(sealing_steps.values_list("acordao", flat=True))
    hidden = Acordao.objects.only(*HIDING_FLAGS).in_bulk(hidden_ids)
    newest_first = open_holds().filter(acordao__any=own_ids).select_related("twin").order_by("-pk")
    reasons = {hold.acordao_id: _why_held(hold) for hold in newest_first}
    for result in results:
        acordao = result.acordao
        if acordao is None:
            continue
        if stored := hidden.get(acordao.pk):
            acordao.secret = stored.secret
            acordao.held = stored.held
            if stored.secret and not result.record.secret:
                result.record.notes.append(_("a seal covers it, so it is under secrecy"))
        result.held_because = reasons.get(acordao.pk, "")
        if result.held_because and result.effect == RowEffect.ADDED:
            result.effect = RowEffect.HELD
    return len(hidden.keys() - own_ids)


def _why_held(hold: Hold) -> str:
    """It names a twin, but nothing of a hidden one: this goes into the API's answers too."""
    twin = hold.twin
    if twin and not twin.hidden and (twin.processo or twin.source_id):
        return f"{hold} ({twin})"
    return str(hold)

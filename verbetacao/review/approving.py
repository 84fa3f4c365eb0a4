"""An editor approves a header."""

from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _

from ontology.text.folding import label_key
from verbetacao.accounts.models import User
from verbetacao.core.errors import ConflictError, UserError
from verbetacao.corpus import spellings
from verbetacao.corpus.corrections import unchanged_since
from verbetacao.corpus.models import Acordao, Action, Entry, Provenance, tidy
from verbetacao.corpus.vocabulary import current_vocabulary
from verbetacao.corpus.writes import Edit, save, writing
from verbetacao.hierarchy import placement
from verbetacao.hierarchy.placement import Placement
from verbetacao.learning.models import ModelVersion
from verbetacao.review import pasting
from verbetacao.review.models import Approval, Flag, Lease

LONGEST_REVIEW = 900  # seconds; past that, the editor was away


@dataclass(frozen=True)
class Submission:
    id: UUID
    header: list[dict[str, Any]]  # each has `qualifies`, a `label`, and an `id` unless the verbete is new
    version: int = 0
    rejected: list[int] = field(default_factory=list)
    proposed: list[int] = field(default_factory=list)
    categories: dict[str, bool] = field(default_factory=dict)  # every verdict on screen; they replace those stored
    shown_categories: list[int] | None = None  # those that the screen said would be published
    model: int | None = None
    seconds: float = 0


class UnseenCategoriesError(ConflictError):
    def __init__(self) -> None:
        super().__init__(_("The categories changed while you were working. Check them, and approve again."))


def approve(acordao: Acordao, submission: Submission, user: User) -> Acordao:
    """An unsaved decision, from pasted text, is saved with it."""
    with writing():
        if repeat := Approval.objects.select_related("acordao").filter(pk=submission.id).first():
            return repeat.acordao
        pasted = acordao.pk is None
        if not pasted:
            acordao = unchanged_since(acordao.pk, submission.version)
        again = bool(acordao.provenance)
        header = _header(submission.header, acordao)
        vocabulary = current_vocabulary()
        final = {entry.verbete for entry in header}
        proposed, rejected = (
            {now for each in ids if each in vocabulary.verbetes for now in vocabulary.resolve(each)}
            for ids in (submission.proposed, submission.rejected)
        )
        rejected = (rejected | proposed | {*acordao.verbete_ids}) - final
        model = ModelVersion.objects.filter(pk=submission.model or 0).values_list("pk", flat=True).first()
        values: dict[str, Any] = {
            "header": header,
            "provenance": Provenance.REVIEWED.value,
            "rejected_ids": sorted(rejected),
        }
        # The history has, under the editor's name, only the verdicts that are new.
        newly_rejected = rejected - ({*acordao.rejected_ids} - proposed)
        details: dict[str, Any] = {"model": model, "proposed": sorted(proposed), "rejected": sorted(newly_rejected)}
        if hierarchy := placement.serving():
            given = verdicts_in(submission, hierarchy)
            values["category_verdicts"] = {str(category): accepted for category, accepted in given.items()}
            resulting = hierarchy.of_decision(final, values["category_verdicts"], vocabulary)
            if submission.shown_categories is not None and resulting != set(submission.shown_categories):
                raise UnseenCategoriesError
            earlier = hierarchy.verdicts(acordao.category_verdicts)
            details["categories"] = {
                hierarchy.tree.categories[category].name: accepted
                for category, accepted in given.items()
                if earlier.get(category) != accepted
            }
        if pasted:
            stored = pasting.store(acordao, values, details, user)
            if stored is not acordao:
                return stored
        else:
            save([Edit(acordao, values, details)], Action.APPROVE, user)
        Approval.objects.create(
            submission=submission.id,
            acordao=acordao,
            user=user,
            again=again,
            seconds=min(submission.seconds, LONGEST_REVIEW),
            model_id=model,
            proposed=len(proposed),
            kept=len(proposed & final),
            added=len(final - proposed) if proposed else 0,
        )
        Flag.objects.filter(acordao=acordao, closed_at=None).update(closed_at=timezone.now())
        Lease.objects.filter(pk=acordao.pk).delete()
    return acordao


def verdicts_in(submission: Submission, hierarchy: Placement) -> dict[int, bool]:
    given = {key: accepted for key, accepted in submission.categories.items() if key.isdecimal() and len(key) < 10}
    return hierarchy.verdicts(given)


def _header(submitted: list[dict[str, Any]], acordao: Acordao) -> list[Entry]:
    """A verbete merged while the screen was open is replaced, and an entry that was there keeps its typed spelling."""
    if not submitted or not all(entry.get("id") or label_key(entry["label"]) for entry in submitted):
        raise UserError(_("A header needs at least one verbete, and each needs a letter or a digit."))
    typed = spellings.resolve((entry["label"] for entry in submitted if not entry.get("id")), confirmed=False)
    vocabulary = current_vocabulary()
    before = {entry[:2]: entry for entry in acordao.entries}
    if any(entry["id"] not in vocabulary.verbetes for entry in submitted if entry.get("id")):
        raise UserError(_("The header has a verbete that does not exist. Reload the page."))
    return tidy(
        before.get((verbete, entry["qualifies"])) or vocabulary.entry(verbete, entry["qualifies"])
        for entry in submitted
        for verbete in (vocabulary.resolve(entry["id"]) if entry.get("id") else typed[entry["label"]])
    )

"""An editor approves a header."""

from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _

from ontology.folding import label_key, words
from verbetacao.accounts.models import User
from verbetacao.corpus import identity, spellings, vocabulary
from verbetacao.corpus.corrections import unchanged_since
from verbetacao.corpus.models import Acordao, Action, Entry, Provenance, Source, tidy
from verbetacao.corpus.writes import Edit, save, writing
from verbetacao.curation import placement
from verbetacao.errors import UserError
from verbetacao.learning.models import ModelVersion
from verbetacao.review.models import Approval, Flag, Lease

LONGEST_REVIEW = 900  # seconds; past that, the editor was away


@dataclass(frozen=True)
class Submission:
    id: UUID
    header: list[dict[str, Any]]  # each has `qualifies`, a `label`, and an `id` unless the verbete is new
    version: int = 0
    rejected: list[int] = field(default_factory=list)
    proposed: list[int] = field(default_factory=list)
    categories: dict[str, bool] = field(default_factory=dict)
    model: int | None = None
    seconds: float = 0


def approve(acordao: Acordao, submission: Submission, user: User) -> Acordao:
    """An unsaved decision, from pasted text, is saved with it."""
    with writing():
        if repeat := Approval.objects.select_related("acordao").filter(pk=submission.id).first():
            return repeat.acordao
        pasted = acordao.pk is None
        if pasted:
            # Saving a copy must not publish what the original may not.
            acordao.secret = Acordao.objects.filter(secret=True, ementa=acordao.ementa).exists()
        else:
            acordao = unchanged_since(acordao.pk, submission.version)
        again = bool(acordao.provenance)
        header = _header(submission.header, acordao)
        terms = vocabulary.current()
        final = {entry.verbete for entry in header}
        proposed, rejected = (
            {now for each in ids if each in terms.terms for now in terms.resolve(each)}
            for ids in (submission.proposed, submission.rejected)
        )
        rejected = (rejected | proposed | {*acordao.verbete_ids}) - final
        model = ModelVersion.objects.filter(pk=submission.model or 0).values_list("pk", flat=True).first()
        values: dict[str, Any] = {
            "header": header,
            "provenance": Provenance.REVIEWED.value,
            "rejected_ids": sorted(rejected | {*acordao.rejected_ids} - final),
        }
        details: dict[str, Any] = {"model": model, "proposed": sorted(proposed), "rejected": sorted(rejected)}
        if hierarchy := placement.serving():
            known = hierarchy.tree.categories
            given = hierarchy.verdicts(
                {key: accepted for key, accepted in submission.categories.items() if key.isdecimal() and len(key) < 10}
            )
            # Verdicts that have lapsed, or that these supersede, are dropped.
            earlier = {
                key: accepted
                for key, accepted in acordao.category_verdicts.items()
                if hierarchy.tree.heir(int(key)) not in (None, *given)
            }
            values["category_verdicts"] = earlier | {str(category): accepted for category, accepted in given.items()}
            details["categories"] = {known[category].name: accepted for category, accepted in given.items()}
        save([Edit(acordao, values, details)], Action.CREATE if pasted else Action.APPROVE, user)
        if pasted:
            Source.objects.create(
                acordao=acordao, row={}, digests={}, fingerprint=identity.keys({}, words(acordao.ementa)).content
            )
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


def _header(submitted: list[dict[str, Any]], acordao: Acordao) -> list[Entry]:
    """A verbete merged while the screen was open is replaced, and an entry that was there keeps its typed spelling."""
    if not submitted or not all(entry.get("id") or label_key(entry["label"]) for entry in submitted):
        raise UserError(_("A header needs at least one verbete, and each needs a letter or a digit."))
    typed = spellings.resolve((entry["label"] for entry in submitted if not entry.get("id")), confirmed=False)
    terms, before = vocabulary.current(), {entry[:2]: entry for entry in acordao.entries}
    if any(entry["id"] not in terms.terms for entry in submitted if entry.get("id")):
        raise UserError(_("The header has a verbete that does not exist. Reload the page."))
    return tidy(
        before.get((verbete, entry["qualifies"])) or terms.entry(verbete, entry["qualifies"])
        for entry in submitted
        for verbete in (terms.resolve(entry["id"]) if entry.get("id") else typed[entry["label"]])
    )

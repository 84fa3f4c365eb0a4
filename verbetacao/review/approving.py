"""An editor approves a header."""

from django.utils import timezone
from django.utils.translation import gettext as _

from ontology.text.cleaning import one_line
from ontology.text.folding import label_key
from verbetacao.accounts.models import User
from verbetacao.core.errors import ConflictError, UserError
from verbetacao.core.web import is_id
from verbetacao.corpus.corrections import unchanged_since
from verbetacao.corpus.header import Header
from verbetacao.corpus.history import StepDetails
from verbetacao.corpus.models import Acordao, Action, Provenance
from verbetacao.corpus.publishing import Publication
from verbetacao.corpus.verbetes import spellings
from verbetacao.corpus.verbetes.vocabulary import Vocabulary, current_vocabulary
from verbetacao.corpus.writes import Edit, save, writing
from verbetacao.hierarchy import placement
from verbetacao.hierarchy.categories import Categories
from verbetacao.learning.models import ModelVersion
from verbetacao.review import pasting
from verbetacao.review.models import Approval, Flag, Lease
from verbetacao.review.workbench.requests import Submission, SubmittedEntry

LONGEST_REVIEW = 900  # seconds; past that, the editor was away


class UnseenCategoriesError(ConflictError):
    def __init__(self) -> None:
        super().__init__(_("The categories changed while you were working. Check them, and approve again."))


def approve(acordao: Acordao, submission: Submission, user: User) -> Acordao:
    """An unsaved decision, from pasted text, is saved with it."""
    with writing():
        if sent_before := Approval.objects.select_related("acordao").filter(pk=submission.id).first():
            return sent_before.acordao
        is_pasted = acordao.pk is None
        if not is_pasted:
            acordao = unchanged_since(acordao.pk, submission.version)
        was_approved = acordao.approved
        publication, details = _judgement(acordao, submission)
        if is_pasted:
            stored = pasting.store(acordao, publication, details, user)
            if stored is not acordao:
                return stored
        else:
            save([Edit(acordao, publication=publication, details=details)], Action.APPROVE, user)
        _record_approval(acordao, submission, details, user, was_approved)
        Flag.objects.filter(acordao=acordao, closed_at=None).update(closed_at=timezone.now())
        Lease.objects.filter(pk=acordao.pk).delete()
    return acordao


def _judgement(acordao: Acordao, submission: Submission) -> tuple[Publication, StepDetails]:
    """What to publish, and what the history says of it under the editor's name: only the verdicts that are new."""
    typed = _find_or_create_typed(submission.header)
    vocabulary = current_vocabulary()
    header = _header(submission.header, typed, acordao.header, vocabulary)

    # Whatever was on the screen and is not in the header was rejected.
    proposed_ids = set(vocabulary.current_ids(submission.proposed))
    seen_ids = proposed_ids | set(vocabulary.current_ids(submission.rejected)) | set(acordao.verbete_ids)
    rejected_ids = seen_ids - set(header.verbete_ids)
    rejected_before = set(acordao.rejected_ids) - proposed_ids
    details = StepDetails(
        model=ModelVersion.objects.filter(pk=submission.model or 0).values_list("pk", flat=True).first(),
        proposed=sorted(proposed_ids),
        rejected=sorted(rejected_ids - rejected_before),
    )

    categories = placement.serving_categories(vocabulary)
    if not categories.exist:
        return Publication(header, Provenance.REVIEWED, rejected_ids), details
    verdicts = verdicts_in(submission, categories)
    stored_verdicts = {str(category_id): accepted for category_id, accepted in verdicts.items()}
    resulting = categories.of_decision(header.verbete_ids, stored_verdicts)
    if submission.shown_categories is not None and resulting != set(submission.shown_categories):
        raise UnseenCategoriesError
    earlier = categories.current_verdicts(acordao.category_verdicts)
    details["categories"] = {
        categories.names[category_id]: accepted
        for category_id, accepted in verdicts.items()
        if earlier.get(category_id) != accepted
    }
    return Publication(header, Provenance.REVIEWED, rejected_ids, stored_verdicts), details


def verdicts_in(submission: Submission, categories: Categories) -> dict[int, bool]:
    by_id = {key: accepted for key, accepted in submission.categories.items() if is_id(key)}
    return categories.current_verdicts(by_id)


def _find_or_create_typed(submitted: list[SubmittedEntry]) -> spellings.VerbetesByLabel:
    """The verbetes of the labels that the editor typed. New ones wait for an admin to confirm them."""
    labels = [one_line(entry.label) for entry in submitted if not entry.id]
    if not submitted or not all(map(label_key, labels)):
        raise UserError(_("A header needs at least one verbete, and each needs a letter or a digit."))
    return spellings.find_or_create(labels, confirmed=False)


def _header(
    submitted: list[SubmittedEntry], typed: spellings.VerbetesByLabel, former: Header, vocabulary: Vocabulary
) -> Header:
    """A verbete merged while the screen was open is replaced, and an entry that was there keeps its typed spelling."""
    former_entries = {(entry.verbete_id, entry.qualifies): entry for entry in former}
    entries = []
    for entry in submitted:
        verbete_ids = vocabulary.current_ids([entry.id]) if entry.id else typed[one_line(entry.label)]
        if not verbete_ids:
            raise UserError(_("The header has a verbete that does not exist. Reload the page."))
        for verbete_id in verbete_ids:
            kept = former_entries.get((verbete_id, entry.qualifies))
            entries.append(kept or vocabulary.new_entry(verbete_id, entry.qualifies))
    return Header(entries).without_repeats()


def _record_approval(
    acordao: Acordao, submission: Submission, details: StepDetails, user: User, was_approved: bool
) -> None:
    """For the dashboard."""
    proposed_ids = set(details["proposed"])
    approved_ids = set(acordao.verbete_ids)
    Approval.objects.create(
        submission=submission.id,
        acordao=acordao,
        user=user,
        again=was_approved,
        seconds=min(submission.seconds, LONGEST_REVIEW),
        model_id=details["model"],
        proposed=len(proposed_ids),
        kept=len(proposed_ids & approved_ids),
        added=len(approved_ids - proposed_ids) if proposed_ids else 0,
    )

"""Undo an edit to the vocabulary, and keep whatever has been done since."""

from collections import defaultdict, deque
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from ontology.text.folding import label_key
from verbetacao.accounts.models import User
from verbetacao.core.db.queries import in_batches
from verbetacao.core.errors import ConflictError, UserError
from verbetacao.corpus.header import Entry, Header
from verbetacao.corpus.models import Acordao, Action, Revision
from verbetacao.corpus.publishing import Publication
from verbetacao.corpus.verbetes.counting import Typed
from verbetacao.corpus.verbetes.models import Spelling, Verbete
from verbetacao.corpus.writes import Edit, public_labels_changed, save, writing
from verbetacao.vocabulary.changes import update_verbete
from verbetacao.vocabulary.models import VocabularyEdit


def undo(edit_id: int, user: User | None) -> None:
    with writing():
        edit = VocabularyEdit.objects.get(pk=edit_id)
        _require_undoable(edit)
        for verbete in Verbete.objects.filter(pk__in=edit.verbete_ids):
            update_verbete(verbete.pk, **_former_fields(verbete, edit))
        _put_back_headers(edit, user)
        _put_back_spellings(edit)
        edit.undone_at = timezone.now()
        edit.save()
        public_labels_changed.send(None)


def _require_undoable(edit: VocabularyEdit) -> None:
    if edit.undone_at:
        raise ConflictError(_("That edit has already been undone."))
    standing = VocabularyEdit.objects.filter(undone_at=None)
    if later := standing.filter(pk__gt=edit.pk, verbete_ids__overlap=edit.verbete_ids).first():
        description = f"{later}: {later.change}"
        raise UserError(_("A later edit touched the same verbete (%s). Undo that one first.") % description)


def _former_fields(verbete: Verbete, edit: VocabularyEdit) -> dict[str, Any]:
    """Only what the edit changed: an imported vocabulary may have added to the verbete since."""
    before = edit.before["verbetes"][str(verbete.pk)]
    after = edit.after[str(verbete.pk)]
    changed_names = [name for name in before if before[name] != after[name]]
    fields = {name: before[name] for name in changed_names if getattr(verbete, name) == after[name]}
    added_since = [name for name in verbete.synonyms if name not in after["synonyms"]]
    fields["synonyms"] = list(dict.fromkeys(before["synonyms"] + added_since))
    return fields


def _put_back_headers(edit: VocabularyEdit, user: User | None) -> None:
    steps = Revision.objects.filter(batch=edit.batch)
    for batch in in_batches(Acordao.everything.filter(pk__in=steps.values("acordao"))):
        step_of = {step.acordao_id: step for step in steps.filter(acordao__any=[acordao.pk for acordao in batch])}
        edits = []
        for acordao in batch:
            header = _without_edit(acordao.header, step_of[acordao.pk], edit)
            edits.append(Edit(acordao, publication=Publication.rewording(acordao, header)))
        save(edits, Action.UNDO, user)


def _without_edit(header: Header, step: Revision, edit: VocabularyEdit) -> Header:
    before = Header.from_json(step.before["header"])
    if header == Header.from_json(step.after["header"]):
        return before
    source_id = edit.verbete_ids[0]
    origins = _origins(before, edit)
    entries: list[Entry] = []
    part_ids: set[int] = set()  # of the split entry that is being put together again
    for entry in header:
        its_origins = origins[entry.verbete_id, entry.typed]
        came_from_source = bool(its_origins) and its_origins.popleft() == source_id
        if not came_from_source:
            entries.append(entry)
            part_ids = set()
        elif part_ids and entry.verbete_id not in part_ids and entries[-1].typed == entry.typed:
            part_ids.add(entry.verbete_id)
        else:
            entries.append(entry.with_verbete(source_id))
            part_ids = {entry.verbete_id}
    return Header(entries)


def _origins(before: Header, edit: VocabularyEdit) -> dict[Typed, deque[int]]:
    """For each entry that the edit may have left, the verbetes that such entries had before it, in order.

    An entry is known by its typed spelling, which neither the edit nor an editor who keeps the entry changes.
    """
    source_id, *heir_ids = edit.verbete_ids
    origins: dict[Typed, deque[int]] = defaultdict(deque)
    for entry in before:
        became = heir_ids if entry.verbete_id == source_id else [entry.verbete_id]
        for verbete_id in became:
            origins[verbete_id, entry.typed].append(entry.verbete_id)
    return origins


def _put_back_spellings(edit: VocabularyEdit) -> None:
    made_since = Spelling.objects.filter(verbete__in=edit.verbete_ids, pk__gt=edit.before["last_spelling"])
    made_since.filter(uses=0).delete()
    for verbete in Verbete.objects.filter(pk__in=edit.verbete_ids):
        stored = set(verbete.spellings.values_list("text", flat=True))
        missing = {verbete.label, *verbete.synonyms} - stored
        Spelling.objects.bulk_create(Spelling(verbete=verbete, text=name, key=label_key(name)) for name in missing)

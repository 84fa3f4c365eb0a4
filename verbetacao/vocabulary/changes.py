"""The steps that edits to the vocabulary, and their undoing, are made of. Call these inside `writing()`."""

from collections.abc import Iterable, Sequence
from typing import TypedDict, Unpack

from django.db.models import Max, QuerySet

from verbetacao.accounts.models import User
from verbetacao.corpus import indexing
from verbetacao.corpus.models import Acordao
from verbetacao.corpus.verbetes import spellings
from verbetacao.corpus.verbetes.models import Spelling, Verbete
from verbetacao.corpus.writes import log_changes, public_labels_changed
from verbetacao.vocabulary.models import EditKind, VocabularyEdit


class VerbeteFields(TypedDict, total=False):
    """Those that an edit may change, and so those that it records for its undo."""

    label: str
    key: str
    named: bool
    listed: bool
    confirmed: bool
    retired: bool
    successors: list[int]
    synonyms: list[str]
    note: str


def decisions_with(verbete_id: int) -> QuerySet[Acordao]:
    return Acordao.objects.filter(verbete_ids__contains=[verbete_id])


def update_verbete(verbete_id: int, **fields: Unpack[VerbeteFields]) -> None:
    """If the label changes, the feed and the search index hear of it."""
    verbete = Verbete.objects.filter(pk=verbete_id)
    relabelled = "label" in fields and not verbete.filter(label=fields["label"]).exists()
    verbete.update(revision=spellings.next_revision(), **fields)
    if relabelled:
        log_changes(decisions_with(verbete_id))
        indexing.index_again(decisions_with(verbete_id))


def begin_edit(kind: EditKind, verbete: Verbete, user: User | None, heirs: Sequence[Verbete] = ()) -> VocabularyEdit:
    """Record how things stand, before changing any."""
    touched = [verbete, *heirs]
    last_spelling = Spelling.objects.aggregate(last=Max("pk"))["last"]
    return VocabularyEdit.objects.create(
        kind=kind,
        user=user,
        verbete_ids=[one.pk for one in touched],
        labels=[one.label for one in touched],
        before={"verbetes": _fields_by_id(touched), "last_spelling": last_spelling},
        headers=decisions_with(verbete.pk).count(),
    )


def finish_edit(edit: VocabularyEdit) -> VocabularyEdit:
    edit.after = _fields_by_id(Verbete.objects.filter(pk__in=edit.verbete_ids))
    edit.save()
    public_labels_changed.send(None)
    return edit


def _fields_by_id(verbetes: Iterable[Verbete]) -> dict[str, dict[str, object]]:
    names = VerbeteFields.__annotations__
    return {str(verbete.pk): {name: getattr(verbete, name) for name in names} for verbete in verbetes}

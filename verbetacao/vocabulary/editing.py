"""Edits to the vocabulary. Each carries the headers along, is recorded, and can be undone."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from ontology.text.cleaning import clean, one_line
from ontology.text.folding import label_key
from verbetacao.accounts.models import User
from verbetacao.core.db.queries import in_batches
from verbetacao.core.errors import ConflictError, UserError
from verbetacao.corpus import indexing, spellings
from verbetacao.corpus.models import MAX_LABEL, Acordao, Action, Entry, Revision, Spelling, Verbete
from verbetacao.corpus.writes import Edit, announce, public_labels_changed, save, writing
from verbetacao.vocabulary.models import EditKind, VocabularyEdit

UNDONE_FIELDS = ("label", "key", "named", "listed", "confirmed", "retired", "successors", "synonyms", "note")


def holders(verbete_id: int) -> QuerySet[Acordao]:
    return Acordao.objects.filter(verbete_ids__contains=[verbete_id])


def _live(verbete_id: int) -> Verbete:
    verbete = Verbete.objects.get(pk=verbete_id)
    if verbete.successors:
        raise ConflictError(_("“%s” has been merged or split meanwhile.") % verbete)
    return verbete


def checked_label(text: str) -> str:
    label = one_line(text)
    if not label_key(label) or len(label) > MAX_LABEL:
        raise UserError(_("A verbete needs a letter or a digit, and at most %d characters.") % MAX_LABEL)
    return label


def _claim(verbete: Verbete, name: str) -> None:
    """Make the name one of the verbete's spellings, so that imports resolve it."""
    owners = spellings.find([name]).get(name, [verbete.pk])
    if verbete.pk not in owners and label_key(name) != verbete.key:
        owner = Verbete.objects.get(pk=owners[0])
        raise UserError(
            _("“%(name)s” already stands for the verbete “%(owner)s”. To join the two, merge them.")
            % {"name": name, "owner": owner}
        )
    if not verbete.spellings.filter(text=name).exists():
        verbete.spellings.create(text=name, key=label_key(name))


def _states(verbetes: Iterable[Verbete]) -> dict[str, dict[str, Any]]:
    return {str(each.pk): {name: getattr(each, name) for name in UNDONE_FIELDS} for each in verbetes}


def _finished(edit: VocabularyEdit) -> VocabularyEdit:
    edit.after = _states(Verbete.objects.filter(pk__in=edit.verbete_ids))
    edit.save()
    public_labels_changed.send(None)
    return edit


def _record(kind: EditKind, verbete: Verbete, user: User | None, others: Sequence[Verbete] = ()) -> VocabularyEdit:
    """Call before changing anything."""
    before = {
        "verbetes": _states([verbete, *others]),
        "last_spelling": Spelling.objects.aggregate(last=Max("pk"))["last"],
    }
    family = [verbete, *others]
    return VocabularyEdit.objects.create(
        kind=kind, user=user, verbete_ids=[each.pk for each in family], labels=[each.label for each in family],
        before=before, headers=holders(verbete.pk).count(),
    )  # fmt: skip


def _set(verbete_id: int, **values: Any) -> None:
    """Decisions are announced and indexed anew if the label changes."""
    relabelled = "label" in values and not Verbete.objects.filter(pk=verbete_id, label=values["label"]).exists()
    Verbete.objects.filter(pk=verbete_id).update(revision=spellings.next_revision(), **values)
    if relabelled:
        announce(holders(verbete_id))
        indexing.index_again(holders(verbete_id))


def rename(verbete_id: int, text: str, user: User | None) -> VocabularyEdit:
    """The former name stays as a synonym, unless only hidden decisions have had it."""
    with writing():
        verbete = _live(verbete_id)
        label = checked_label(text)
        edit = _record(EditKind.RENAME, verbete, user)
        _claim(verbete, label)
        former = [] if spellings.withheld([verbete.label]) else [verbete.label]
        synonyms = [name for name in dict.fromkeys(verbete.synonyms + former) if label_key(name) != label_key(label)]
        _set(verbete.pk, label=label, key=label_key(label), named=True, confirmed=True, synonyms=synonyms)
        edit.labels.append(label)
        return _finished(edit)


def describe(verbete_id: int, synonyms: Iterable[str], note: str, user: User | None) -> VocabularyEdit:
    with writing():
        verbete = _live(verbete_id)
        names = list(dict.fromkeys(map(checked_label, synonyms)))
        edit = _record(EditKind.DESCRIBE, verbete, user)
        unused = verbete.spellings.filter(uses=0, sealed=False).exclude(key=verbete.key)
        unused.filter(text__in={*verbete.synonyms} - {*names}).delete()
        for name in names:
            _claim(verbete, name)
        spellings.mark_listed({*names} - {*verbete.synonyms})
        _set(verbete.pk, synonyms=names, note=clean(note), confirmed=True)
        return _finished(edit)


def mark(verbete_id: int, kind: EditKind, user: User | None) -> VocabularyEdit:
    """Confirm, retire or reinstate. A retired verbete stays in its headers, but is no longer suggested or offered."""
    with writing():
        edit = _record(kind, _live(verbete_id), user)
        _set(verbete_id, confirmed=True, **({} if kind == EditKind.CONFIRM else {"retired": kind == EditKind.RETIRE}))
        return _finished(edit)


def _carry(edit: VocabularyEdit, becomes: Callable[[Entry], Sequence[int]]) -> None:
    """Each of the edited verbete's entries keeps its place and its typed spelling, even where that makes a repeat."""
    source = edit.verbete_ids[0]

    def carried(acordao: Acordao) -> list[Entry]:
        return [
            entry._replace(verbete=now)
            for entry in acordao.entries
            for now in (becomes(entry) if entry.verbete == source else [entry.verbete])
        ]

    for batch in in_batches(holders(source)):
        save(
            [Edit(acordao, {"header": carried(acordao)}) for acordao in batch], Action.VOCABULARY, edit.user, edit.batch
        )


def _replace(kind: EditKind, source: Verbete, successors: Sequence[Verbete], user: User | None) -> VocabularyEdit:
    ids = [each.pk for each in successors]
    if source.pk in ids:
        raise UserError(_("A verbete cannot be replaced by itself."))
    edit = _record(kind, source, user, successors)
    _carry(edit, lambda entry: ids)
    _set(source.pk, successors=ids)
    for each in successors:
        _set(each.pk, listed=each.listed or source.listed, confirmed=True)
    return _finished(edit)


def merge(source_id: int, target_id: int, user: User | None) -> VocabularyEdit:
    with writing():
        return _replace(EditKind.MERGE, _live(source_id), [_live(target_id)], user)


def split(verbete_id: int, texts: Sequence[str], user: User | None) -> VocabularyEdit:
    """Every header with the verbete gets all of the parts in its place. A part may be a verbete already."""
    with writing():
        labels = list(map(checked_label, texts))
        found = spellings.resolve(labels)
        parts = list(dict.fromkeys(part for label in labels for part in found[label]))
        if len(parts) < 2:
            raise UserError(_("Name at least two different parts."))
        return _replace(EditKind.SPLIT, _live(verbete_id), list(map(_live, parts)), user)


def part(verbete_id: int, leaving: Collection[str], user: User | None) -> VocabularyEdit:
    """The entries that were typed in these spellings become a verbete of their own, as `país` from `pais`."""
    with writing():
        verbete = _live(verbete_id)
        used = list(verbete.spellings.filter(uses__gt=0).order_by("-uses", "pk").values_list("text", flat=True))
        chosen = [text for text in used if text in leaving]
        if not 0 < len(chosen) < len(used):
            raise UserError(_("Choose some of the spellings in use, but not all."))
        new = spellings.create(chosen[:1])[0]
        edit = _record(EditKind.SPLIT, verbete, user, [new])
        _carry(edit, lambda entry: [new.pk if entry.typed in chosen else verbete.pk])
        if verbete.label in chosen:
            staying = next(text for text in used if text not in chosen)
            _set(verbete.pk, label=staying, key=label_key(staying), named=False)
        return _finished(edit)


def undo(edit_id: int, user: User | None) -> None:
    with writing():
        edit = VocabularyEdit.objects.get(pk=edit_id)
        if edit.undone_at:
            raise ConflictError(_("That edit has already been undone."))
        later = VocabularyEdit.objects.filter(
            pk__gt=edit.pk, undone_at=None, verbete_ids__overlap=edit.verbete_ids
        ).first()
        if later:
            raise UserError(
                _("A later edit touched the same verbete (%s). Undo that one first.") % f"{later}: {later.change}"
            )
        for verbete_id, values in edit.before["verbetes"].items():
            _set(int(verbete_id), **_restored(edit, Verbete.objects.get(pk=verbete_id), values))
        steps = Revision.objects.filter(batch=edit.batch)
        for batch in in_batches(Acordao.everything.filter(pk__in=steps.values("acordao"))):
            step_of = {step.acordao_id: step for step in steps.filter(acordao__any=[each.pk for each in batch])}
            save([Edit(each, {"header": _reverted(each, step_of[each.pk], edit)}) for each in batch], Action.UNDO, user)
        Spelling.objects.filter(verbete__in=edit.verbete_ids, pk__gt=edit.before["last_spelling"], uses=0).delete()
        for verbete in Verbete.objects.filter(pk__in=edit.verbete_ids):
            missing = {verbete.label, *verbete.synonyms} - {*verbete.spellings.values_list("text", flat=True)}
            Spelling.objects.bulk_create(Spelling(verbete=verbete, text=name, key=label_key(name)) for name in missing)
        edit.undone_at = timezone.now()
        edit.save()
        public_labels_changed.send(None)


def _restored(edit: VocabularyEdit, verbete: Verbete, before: dict[str, Any]) -> dict[str, Any]:
    """Only what the edit changed: an imported vocabulary may have added to the verbete since."""
    after = edit.after[str(verbete.pk)]
    values = {
        name: value for name, value in before.items() if value != after[name] and getattr(verbete, name) == after[name]
    }
    since = [name for name in verbete.synonyms if name not in after["synonyms"]]
    return values | {"synonyms": list(dict.fromkeys([*before["synonyms"], *since]))}


def _reverted(acordao: Acordao, step: Revision, edit: VocabularyEdit) -> list[Entry]:
    """The header without the edit, and with whatever has been done to it since."""
    if acordao.header == step.after["header"]:
        return [Entry(*entry) for entry in step.before["header"]]
    source, *heirs = edit.verbete_ids
    # An entry is known by its typed spelling, which neither the edit nor an editor who keeps the entry changes.
    origins: dict[tuple[int, str], deque[int]] = defaultdict(deque)
    for verbete, _qualifies, typed in step.before["header"]:
        for now in heirs if verbete == source else [verbete]:
            origins[now, typed].append(verbete)
    header: list[Entry] = []
    parts: set[int] = set()  # of the split entry that is being put together again
    for entry in acordao.entries:
        came_from = origins[entry.verbete, entry.typed]
        if not (came_from and came_from.popleft() == source):
            header.append(entry)
            parts = set()
        elif parts and entry.verbete not in parts and header[-1].typed == entry.typed:
            parts.add(entry.verbete)
        else:
            header.append(entry._replace(verbete=source))
            parts = {entry.verbete}
    return header

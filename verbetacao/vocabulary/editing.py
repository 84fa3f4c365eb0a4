"""Edits to the vocabulary. Each carries the headers along, and is recorded so that it can be undone."""

from collections.abc import Callable, Collection, Iterable, Sequence

from django.utils.translation import gettext as _

from ontology.text.cleaning import clean, one_line
from ontology.text.folding import label_key
from verbetacao.accounts.models import User
from verbetacao.core.db.queries import in_batches
from verbetacao.core.errors import ConflictError, UserError
from verbetacao.corpus.header import Entry, Header
from verbetacao.corpus.models import Acordao, Action
from verbetacao.corpus.publishing import Publication
from verbetacao.corpus.verbetes import spellings
from verbetacao.corpus.verbetes.models import MAX_LABEL, Verbete
from verbetacao.corpus.writes import Edit, save, writing
from verbetacao.vocabulary.changes import begin_edit, decisions_with, finish_edit, update_verbete
from verbetacao.vocabulary.models import EditKind, VocabularyEdit


def rename(verbete_id: int, text: str, user: User | None) -> VocabularyEdit:
    """The former name stays as a synonym, unless only hidden decisions have had it."""
    with writing():
        verbete = _not_replaced(verbete_id)
        label = _checked_label(text)
        key = label_key(label)
        edit = begin_edit(EditKind.RENAME, verbete, user)
        _add_spelling(verbete, label)
        former_names = [] if spellings.withheld([verbete.label]) else [verbete.label]
        synonyms = [name for name in dict.fromkeys(verbete.synonyms + former_names) if label_key(name) != key]
        update_verbete(verbete.pk, label=label, key=key, named=True, confirmed=True, synonyms=synonyms)
        edit.labels.append(label)
        return finish_edit(edit)


def describe(verbete_id: int, synonyms: Iterable[str], note: str, user: User | None) -> VocabularyEdit:
    with writing():
        verbete = _not_replaced(verbete_id)
        names = list(dict.fromkeys(map(_checked_label, synonyms)))
        edit = begin_edit(EditKind.DESCRIBE, verbete, user)
        dropped_names = set(verbete.synonyms) - set(names)
        unused = verbete.spellings.filter(uses=0, sealed=False).exclude(key=verbete.key)
        unused.filter(text__in=dropped_names).delete()
        for name in names:
            _add_spelling(verbete, name)
        spellings.mark_listed(set(names) - set(verbete.synonyms))
        update_verbete(verbete.pk, synonyms=names, note=clean(note), confirmed=True)
        return finish_edit(edit)


def mark(verbete_id: int, kind: EditKind, user: User | None) -> VocabularyEdit:
    """Confirm, retire or reinstate. A retired verbete stays in its headers, but is not suggested or offered."""
    with writing():
        verbete = _not_replaced(verbete_id)
        edit = begin_edit(kind, verbete, user)
        retired = verbete.retired if kind == EditKind.CONFIRM else kind == EditKind.RETIRE
        update_verbete(verbete_id, confirmed=True, retired=retired)
        return finish_edit(edit)


def merge(source_id: int, target_id: int, user: User | None) -> VocabularyEdit:
    with writing():
        return _replace(EditKind.MERGE, _not_replaced(source_id), [_not_replaced(target_id)], user)


def split(verbete_id: int, texts: Sequence[str], user: User | None) -> VocabularyEdit:
    """Every header with the verbete gets all of the parts in its place. A part may be a verbete already."""
    with writing():
        labels = list(map(_checked_label, texts))
        found = spellings.find_or_create(labels)
        part_ids = list(dict.fromkeys(part_id for label in labels for part_id in found[label]))
        if len(part_ids) < 2:
            raise UserError(_("Name at least two different parts."))
        return _replace(EditKind.SPLIT, _not_replaced(verbete_id), list(map(_not_replaced, part_ids)), user)


def part(verbete_id: int, leaving: Collection[str], user: User | None) -> VocabularyEdit:
    """The entries that were typed in these spellings become a verbete of their own, as `país` from `pais`."""
    with writing():
        verbete = _not_replaced(verbete_id)
        most_used_first = verbete.spellings.filter(uses__gt=0).order_by("-uses", "pk").values_list("text", flat=True)
        chosen = [text for text in most_used_first if text in leaving]
        staying = [text for text in most_used_first if text not in leaving]
        if not chosen or not staying:
            raise UserError(_("Choose some of the spellings in use, but not all."))
        [new] = spellings.create_verbetes(chosen[:1])
        edit = begin_edit(EditKind.SPLIT, verbete, user, [new])
        _reword_headers(edit, lambda entry: [new.pk if entry.typed in chosen else verbete.pk])
        if verbete.label in chosen:
            update_verbete(verbete.pk, label=staying[0], key=label_key(staying[0]), named=False)
        return finish_edit(edit)


def _not_replaced(verbete_id: int) -> Verbete:
    verbete = Verbete.objects.get(pk=verbete_id)
    if verbete.successors:
        raise ConflictError(_("“%s” has been merged or split meanwhile.") % verbete)
    return verbete


def _checked_label(text: str) -> str:
    label = one_line(text)
    if not label_key(label) or len(label) > MAX_LABEL:
        raise UserError(_("A verbete needs a letter or a digit, and at most %d characters.") % MAX_LABEL)
    return label


def _add_spelling(verbete: Verbete, name: str) -> None:
    """So that imports know the verbete by this name, which must be no other's."""
    owner_ids = spellings.find_one(name)
    if owner_ids and verbete.pk not in owner_ids and label_key(name) != verbete.key:
        owner = Verbete.objects.get(pk=owner_ids[0])
        message = _("“%(name)s” already stands for the verbete “%(owner)s”. To join the two, merge them.")
        raise UserError(message % {"name": name, "owner": owner})
    if not verbete.spellings.filter(text=name).exists():
        verbete.spellings.create(text=name, key=label_key(name))


def _replace(kind: EditKind, source: Verbete, heirs: Sequence[Verbete], user: User | None) -> VocabularyEdit:
    heir_ids = [heir.pk for heir in heirs]
    if source.pk in heir_ids:
        raise UserError(_("A verbete cannot be replaced by itself."))
    edit = begin_edit(kind, source, user, heirs)
    _reword_headers(edit, lambda entry: heir_ids)
    update_verbete(source.pk, successors=heir_ids)
    for heir in heirs:
        update_verbete(heir.pk, listed=heir.listed or source.listed, confirmed=True)
    return finish_edit(edit)


def _reword_headers(edit: VocabularyEdit, becomes: Callable[[Entry], Sequence[int]]) -> None:
    """Each of the edited verbete's entries keeps its place and its typed spelling, even where that makes a repeat."""
    source_id = edit.verbete_ids[0]

    def reworded(acordao: Acordao) -> Edit:
        entries = []
        for entry in acordao.header:
            if entry.verbete_id == source_id:
                entries += [entry.with_verbete(heir_id) for heir_id in becomes(entry)]
            else:
                entries.append(entry)
        return Edit(acordao, publication=Publication.rewording(acordao, Header(entries)))

    for batch in in_batches(decisions_with(source_id)):
        save([reworded(acordao) for acordao in batch], Action.VOCABULARY, edit.user, edit.batch)

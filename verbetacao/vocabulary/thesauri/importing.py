"""Bring a vocabulary into the site."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import Max
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from ontology.text.cleaning import one_line
from ontology.text.folding import label_key
from ontology.thesaurus import skos
from ontology.thesaurus.skos import Descriptor
from verbetacao.core.db.bulk import insert, update
from verbetacao.core.errors import UserError
from verbetacao.core.uploads import FileArguments
from verbetacao.corpus.verbetes import spellings
from verbetacao.corpus.verbetes.models import MAX_LABEL, Spelling, Verbete
from verbetacao.corpus.writes import writing
from verbetacao.jobs.running import Run
from verbetacao.vocabulary.jobs import VOCABULARY_IMPORTED, VocabularyImport
from verbetacao.vocabulary.thesauri import reading

Link = Verbete.broader.through
MOST_PROBLEMS = 1000


class Imported(NamedTuple):
    """A descriptor from the file, and the verbete that it is."""

    descriptor: Descriptor
    verbete_id: int


def import_file(run: Run, asked: FileArguments) -> VocabularyImport:
    """It only adds: no label, note or link that the site has is changed."""
    run.progress(gettext_noop("Reading the file"), 0)
    problems: list[str] = []
    descriptors = _with_usable_labels(reading.read(asked.file), problems)
    if not descriptors:
        raise UserError(_("The file has no verbetes."))

    run.progress(gettext_noop("Importing"), 0.5)
    with writing():
        newest_before = Verbete.objects.aggregate(last=Max("pk"))["last"] or 0
        found = spellings.find_or_create(descriptor.label for descriptor in descriptors)
        imported = [Imported(descriptor, found[descriptor.label][0]) for descriptor in descriptors]
        verbetes = Verbete.objects.in_bulk({one.verbete_id for one in imported})
        new_ids = {verbete_id for verbete_id in verbetes if verbete_id > newest_before}
        _add_descriptions(imported, verbetes, new_ids)
        _add_spellings(imported, verbetes)
        links = _add_links(imported, problems)
    run.announce(VOCABULARY_IMPORTED)
    known = len(verbetes) - len(new_ids)
    return VocabularyImport(len(new_ids), known, links, problems[:MOST_PROBLEMS])


def _is_usable(label: str) -> bool:
    return bool(label_key(label)) and len(label) <= MAX_LABEL


def _with_usable_labels(descriptors: list[Descriptor], problems: list[str]) -> list[Descriptor]:
    usable = []
    for descriptor in descriptors:
        descriptor.label = one_line(descriptor.label)
        descriptor.synonyms = list(filter(_is_usable, map(one_line, descriptor.synonyms)))
        if _is_usable(descriptor.label):
            usable.append(descriptor)
        else:
            name = descriptor.ref or descriptor.label
            problems.append(_("Left out, for having no usable label: %s") % name[:100])
    return usable


def _add_descriptions(imported: list[Imported], verbetes: dict[int, Verbete], new_ids: set[int]) -> None:
    revision = spellings.next_revision()
    for descriptor, verbete_id in imported:
        verbete = verbetes[verbete_id]
        verbete.listed = True
        verbete.confirmed = True
        verbete.revision = revision
        if descriptor.retired and verbete_id in new_ids:
            verbete.retired = True
        verbete.codes = list(dict.fromkeys([*verbete.codes, *descriptor.codes]))
        verbete.synonyms = list(dict.fromkeys([*verbete.synonyms, *descriptor.synonyms]))
        verbete.note = verbete.note or descriptor.note
    update(list(verbetes.values()), ["listed", "confirmed", "retired", "codes", "synonyms", "note", "revision"])


def _add_spellings(imported: list[Imported], verbetes: dict[int, Verbete]) -> None:
    """Imports know a verbete by a synonym only if that is no other verbete's name or synonym."""
    synonyms = {name: verbete_id for descriptor, verbete_id in imported for name in descriptor.synonyms}
    taken = spellings.find(synonyms)
    owner_ids = defaultdict(set)
    for verbete in verbetes.values():
        for name in verbete.synonyms:
            owner_ids[label_key(name)].add(verbete.pk)
    free = [name for name in synonyms if name not in taken and len(owner_ids[label_key(name)]) == 1]
    insert([Spelling(verbete_id=synonyms[name], text=name, key=label_key(name)) for name in free])
    labels = [one.descriptor.label for one in imported]
    spellings.mark_listed([*synonyms, *labels])


def _add_links(imported: list[Imported], problems: list[str]) -> int:
    """To broader terms. Returns how many are new."""
    existing = Link.objects.values_list("from_verbete", "to_verbete")
    added, dropped = skos.without_cycles(existing, _wanted_links(imported, problems))
    labels = {verbete_id: descriptor.label for descriptor, verbete_id in imported}
    for narrower_id, broader_id in dropped:
        if narrower_id == broader_id:
            message = _("Link dropped: “%(narrower)s” would be under itself.")
        else:
            message = _("Link dropped: “%(narrower)s” under “%(broader)s” would make a cycle.")
        problems.append(message % {"narrower": labels[narrower_id], "broader": labels[broader_id]})
    insert([Link(from_verbete_id=narrower_id, to_verbete_id=broader_id) for narrower_id, broader_id in added])
    return len(added)


def _wanted_links(imported: list[Imported], problems: list[str]) -> list[tuple[int, int]]:
    """A file names a broader term by its code or URI, or by its label."""
    id_by_ref = {label_key(descriptor.label): verbete_id for descriptor, verbete_id in imported}
    id_by_ref |= {descriptor.ref: verbete_id for descriptor, verbete_id in imported}
    links = []
    for descriptor, verbete_id in imported:
        for ref in descriptor.broader:
            if broader_id := id_by_ref.get(ref) or id_by_ref.get(label_key(ref)):
                links.append((verbete_id, broader_id))
            else:
                message = _("The broader term of “%(label)s” is not in the file: %(ref)s")
                problems.append(message % {"label": descriptor.label, "ref": ref[:200]})
    return links

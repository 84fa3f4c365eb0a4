"""Bring a vocabulary into the site."""

from collections import defaultdict
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from ontology.text.cleaning import one_line
from ontology.text.folding import label_key
from ontology.thesaurus import skos
from ontology.thesaurus.skos import Descriptor
from verbetacao.core.db.bulk import insert, update
from verbetacao.core.errors import UserError
from verbetacao.core.uploads import source_path
from verbetacao.corpus import spellings
from verbetacao.corpus.models import MAX_LABEL, Spelling, Verbete
from verbetacao.corpus.writes import writing
from verbetacao.jobs.running import Run
from verbetacao.vocabulary import thesaurus_files

Link = Verbete.broader.through
MAX_REPORTED = 1000


def import_file(run: Run, path: str = "", upload: str = "") -> dict[str, Any]:
    """It only adds: no label, note or link that the site has is changed."""
    run.progress(gettext_noop("Reading the file"), 0)
    read = thesaurus_files.read(source_path(path, upload))
    descriptors = []
    problems = []
    for each in read:
        each.label = one_line(each.label)
        if label_key(each.label) and len(each.label) <= MAX_LABEL:
            descriptors.append(each)
        else:
            problems.append(_("Left out, for having no usable label: %s") % (each.ref or each.label)[:100])
    if not descriptors:
        raise UserError(_("The file has no verbetes."))
    run.progress(gettext_noop("Importing"), 0.5)
    with writing():
        before = Verbete.objects.count()
        found = spellings.resolve(each.label for each in descriptors)
        pairs = [(each, found[each.label][0]) for each in descriptors]
        added = Verbete.objects.count() - before
        _describe(pairs, newest=added)
        links = _link(pairs, problems)
    run.then("suggest", everything=True)
    return {
        "added": added,
        "known": len({pk for _each, pk in pairs}) - added,
        "links": links,
        "problems": problems[:MAX_REPORTED],
    }


def _describe(pairs: list[tuple[Descriptor, int]], newest: int) -> None:
    verbetes = Verbete.objects.in_bulk({pk for _each, pk in pairs})
    revision = spellings.next_revision()
    new = set(sorted(verbetes, reverse=True)[:newest])
    names = {
        name: pk
        for each, pk in pairs
        for name in map(one_line, each.synonyms)
        if label_key(name) and len(name) <= MAX_LABEL
    }
    for each, pk in pairs:
        verbete = verbetes[pk]
        verbete.listed = True
        verbete.confirmed = True
        verbete.revision = revision
        verbete.retired |= each.retired and pk in new
        verbete.codes = list(dict.fromkeys([*verbete.codes, *each.codes]))
        verbete.synonyms = list(
            dict.fromkeys([*verbete.synonyms, *(name for name in map(one_line, each.synonyms) if name in names)])
        )
        verbete.note = verbete.note or each.note
    update(list(verbetes.values()), ["listed", "confirmed", "retired", "codes", "synonyms", "note", "revision"])
    # A synonym resolves in imports only if it is no other verbete's name, and just one verbete's synonym.
    owners = defaultdict(set)
    taken = spellings.find(names)
    for verbete in verbetes.values():
        for name in verbete.synonyms:
            owners[label_key(name)].add(verbete.pk)
    insert(
        [
            Spelling(verbete_id=pk, text=name, key=label_key(name))
            for name, pk in names.items()
            if name not in taken and len(owners[label_key(name)]) == 1
        ]
    )
    spellings.mark_listed([*names, *(each.label for each, _pk in pairs)])


def _link(pairs: list[tuple[Descriptor, int]], problems: list[str]) -> int:
    by_ref = {label_key(each.label): pk for each, pk in pairs} | {each.ref: pk for each, pk in pairs}
    labels = {pk: each.label for each, pk in pairs}
    wanted = []
    for each, pk in pairs:
        for ref in each.broader:
            if broader := by_ref.get(ref) or by_ref.get(label_key(ref)):
                wanted.append((pk, broader))
            else:
                problems.append(
                    _("The broader term of “%(label)s” is not in the file: %(ref)s")
                    % {"label": each.label, "ref": ref[:200]}
                )
    added, dropped = skos.without_cycles(Link.objects.values_list("from_verbete", "to_verbete"), wanted)
    for narrower, broader in dropped:
        message = (
            _("Link dropped: “%(narrower)s” would be under itself.")
            if narrower == broader
            else _("Link dropped: “%(narrower)s” under “%(broader)s” would make a cycle.")
        )
        problems.append(message % {"narrower": labels[narrower], "broader": labels[broader]})
    insert([Link(from_verbete_id=narrower, to_verbete_id=broader) for narrower, broader in added])
    return len(added)

"""From labels as they are typed to verbetes."""

import time
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from django.db.models import Max, Q

from ontology.headers.grammar import Groups, flattened
from ontology.text.folding import label_key
from verbetacao.core.db.bulk import insert
from verbetacao.corpus.models import Entry, Spelling, Verbete, tidy
from verbetacao.corpus.vocabulary import current_vocabulary


def next_revision() -> int:
    """Called while writing, so revisions grow in commit order."""
    return max(time.time_ns() // 1000, (Verbete.objects.aggregate(last=Max("revision"))["last"] or 0) + 1)


def find(labels: Iterable[str]) -> dict[str, list[int]]:
    """The verbete of each label that has one, or the verbetes that it was split into.

    An exact spelling wins, which keeps `pais` and `país` apart once an admin has parted them.
    """
    keys = {label: label_key(label) for label in labels}
    known = Spelling.objects.filter(key__any=list(set(keys.values()))).order_by("uses", "-id")
    by_text: dict[str, list[int]] = {}
    by_key: dict[str, list[int]] = {}
    vocabulary = cache(current_vocabulary)
    for text, key, verbete, successors in known.values_list("text", "key", "verbete", "verbete__successors"):
        now = vocabulary().resolve(verbete) if successors else [verbete]
        # The parts of a split verbete inherit its spellings, yet those still mean all of them.
        by_text[text], by_key[key] = (
            max(now, found, key=len) for found in (by_text.get(text, []), by_key.get(key, []))
        )
    return {label: by_text.get(label, by_key[key]) for label, key in keys.items() if key in by_key}


def resolve(labels: Iterable[str], **new_values: Any) -> dict[str, list[int]]:
    """The verbete of each label, made if there is none."""
    labels = list(dict.fromkeys(labels))
    found = find(labels)
    keys = {label: label_key(label) for label in labels if label not in found}
    first_seen = {key: label for label, key in reversed(keys.items())}
    made = create([first_seen[key] for key in dict.fromkeys(keys.values())], **new_values)
    by_key = {verbete.key: verbete.pk for verbete in made}
    return found | {label: [by_key[key]] for label, key in keys.items()}


def create(labels: Sequence[str], **values: Any) -> list[Verbete]:
    revision = next_revision() if labels else 0
    made = [Verbete(label=label, key=label_key(label), revision=revision, **values) for label in labels]
    insert(made)
    insert([Spelling(verbete_id=verbete.pk, text=verbete.label, key=verbete.key) for verbete in made])
    return made


def header_of(groups: Groups, verbetes: dict[str, list[int]]) -> list[Entry]:
    return tidy(
        Entry(verbete, qualifies, label) for label, qualifies in flattened(groups) for verbete in verbetes[label]
    )


def withheld(names: Iterable[str]) -> set[str]:
    """Those of the names that a hidden decision has had as a label, and no published one or vocabulary has."""
    keys = {name: label_key(name) for name in names}
    if not keys:
        return set()
    hidden = Spelling.objects.filter(sealed=True, published=0, key__any=set(keys.values()))
    sealed = set(hidden.values_list("key", flat=True))
    if sealed:
        public = Spelling.objects.filter(Q(published__gt=0) | Q(listed=True), key__any=sealed)
        sealed -= set(public.values_list("key", flat=True))
    return {name for name, key in keys.items() if key in sealed}


def mark_listed(names: Iterable[str]) -> None:
    """An imported vocabulary or an admin gave these names."""
    Spelling.objects.filter(key__any=set(map(label_key, names)), listed=False).update(listed=True)

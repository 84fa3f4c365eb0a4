"""From labels as they are typed to verbetes, and the counts that decide how a verbete is shown."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from django.db.models import Max

from ontology.folding import label_key
from ontology.header import Groups, flattened
from verbetacao.corpus import vocabulary
from verbetacao.corpus.models import Entry, Spelling, Verbete, tidy
from verbetacao.database import insert, update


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
    terms = cache(vocabulary.current)
    for text, key, verbete, successors in known.values_list("text", "key", "verbete", "verbete__successors"):
        now = terms().resolve(verbete) if successors else [verbete]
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


def count(typed: Counter[tuple[int, str]], published: Counter[int]) -> list[int]:
    """Apply changes in how often spellings and verbetes are used. Returns the verbetes whose label changed."""
    changes = {spelling: change for spelling, change in typed.items() if change}
    touched = {verbete for verbete, _ in changes} | {verbete for verbete, change in published.items() if change}
    if not touched:
        return []
    spellings: dict[int, dict[str, Spelling]] = defaultdict(dict)
    for spelling in Spelling.objects.filter(verbete__any=touched).order_by("pk"):
        spellings[spelling.verbete_id][spelling.text] = spelling
    for (verbete_id, text), change in changes.items():
        if text not in spellings[verbete_id]:
            spellings[verbete_id][text] = Spelling(verbete_id=verbete_id, text=text, key=label_key(text))
        spellings[verbete_id][text].uses += change
    counted = [spellings[verbete_id][text] for verbete_id, text in changes]
    update([spelling for spelling in counted if spelling.pk], ["uses"])
    insert([spelling for spelling in counted if not spelling.pk])

    verbetes = list(Verbete.objects.filter(pk__any=touched).only("label", "key", "named", "uses", "revision"))
    relabelled, revision = [], next_revision()
    for verbete in verbetes:
        own = {text: spelling.uses for text, spelling in spellings[verbete.pk].items() if spelling.key == verbete.key}
        label = verbete.label if verbete.named or not any(own.values()) else max(own, key=own.__getitem__)
        uses = verbete.uses + published[verbete.pk]
        if label != verbete.label:
            relabelled.append(verbete.pk)
        # Other processes need to hear of a new label, and of a count that is of another order.
        if label != verbete.label or len(f"{uses or ''}") != len(f"{verbete.uses or ''}"):
            verbete.revision = revision
        verbete.label, verbete.uses = label, uses
    update(verbetes, ["label", "uses", "revision"])
    return relabelled

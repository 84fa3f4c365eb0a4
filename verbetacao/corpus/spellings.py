"""From labels as they are typed to verbetes, and the counts that decide how a verbete is shown."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from django.db.models import Max

from ontology.folding import label_key
from ontology.header import Groups, flattened
from verbetacao.bulk import amend, insert
from verbetacao.corpus import vocabulary
from verbetacao.corpus.models import Entry, Spelling, Verbete, tidy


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
    spellings = _count_spellings(changes, touched)
    relabelled, counted, now = [], [], next_revision()
    known = Verbete.objects.filter(pk__any=touched).values_list("pk", "label", "key", "named", "uses", "revision")
    for pk, label, key, named, uses, revision in known:
        own = {text: row["uses"] for text, row in spellings[pk].items() if row["key"] == key}
        new_label = label if named or not any(own.values()) else max(own, key=own.__getitem__)
        new_uses = uses + published[pk]
        if new_label != label:
            relabelled.append(pk)
        # Other processes need to hear of a new label, and of a count that is of another order.
        noticeable = new_label != label or len(f"{new_uses or ''}") != len(f"{uses or ''}")
        counted.append({"id": pk, "label": new_label, "uses": new_uses, "revision": now if noticeable else revision})
    amend(Verbete, counted)
    return relabelled


def _count_spellings(changes: dict[tuple[int, str], int], verbetes: set[int]) -> dict[int, dict[str, Any]]:
    """The rows of each of these verbetes' spellings afterwards, by their text and oldest first."""
    spellings: dict[int, dict[str, Any]] = defaultdict(dict)
    for row in Spelling.objects.filter(verbete__any=verbetes).order_by("pk").values():
        spellings[row["verbete_id"]][row["text"]] = row
    new, old = [], []
    for (verbete, text), change in changes.items():
        if known := spellings[verbete].get(text):
            known["uses"] += change
            old.append({"id": known["id"], "uses": known["uses"]})
        else:
            spellings[verbete][text] = {"verbete_id": verbete, "text": text, "key": label_key(text), "uses": change}
            new.append(Spelling(**spellings[verbete][text]))
    amend(Spelling, old)
    insert(new)
    return spellings

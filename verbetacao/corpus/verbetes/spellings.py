"""From labels as they are typed to verbetes."""

import time
from collections.abc import Iterable, Mapping, Sequence

from django.db.models import Max

from ontology.headers.grammar import Groups, flattened
from ontology.text.folding import label_key
from verbetacao.core.db.bulk import insert
from verbetacao.corpus.header import Entry, Header
from verbetacao.corpus.verbetes.models import HIDDEN_SPELLING, PUBLIC_SPELLING, Spelling, Verbete
from verbetacao.corpus.verbetes.vocabulary import Vocabulary, current_vocabulary

VerbetesByLabel = dict[str, list[int]]  # one verbete's id, or those of the parts that it was split into


def next_revision() -> int:
    """For a verbete that changes. Call inside `writing()`, so that revisions grow in commit order."""
    microseconds = time.time_ns() // 1000
    latest = Verbete.objects.aggregate(latest=Max("revision"))["latest"] or 0
    return max(microseconds, latest + 1)


def find(labels: Iterable[str]) -> VerbetesByLabel:
    """Labels that are no verbete's are left out.

    An exact spelling wins, which keeps `pais` and `país` apart once an admin has parted them.
    """
    keys = {label: label_key(label) for label in labels}
    if not keys:
        return {}
    least_used_first = Spelling.objects.filter(key__any=set(keys.values())).order_by("uses", "-id")
    rows = list(least_used_first.values_list("text", "key", "verbete", "verbete__successors"))
    any_replaced = any(successors for _text, _key, _verbete_id, successors in rows)
    vocabulary = current_vocabulary() if any_replaced else Vocabulary()
    by_text: VerbetesByLabel = {}
    by_key: VerbetesByLabel = {}
    for text, key, verbete_id, successors in rows:
        verbete_ids = vocabulary.current_ids([verbete_id]) if successors else [verbete_id]
        # The parts of a split verbete inherit its spellings, yet those still mean all of them.
        by_text[text] = max(verbete_ids, by_text.get(text, []), key=len)
        by_key[key] = max(verbete_ids, by_key.get(key, []), key=len)
    return {label: by_text.get(label, by_key[key]) for label, key in keys.items() if key in by_key}


def find_one(label: str) -> list[int]:
    return find([label]).get(label, [])


def find_or_create(labels: Iterable[str], confirmed: bool = True) -> VerbetesByLabel:
    """A new verbete takes the first spelling in which it comes."""
    labels = list(dict.fromkeys(labels))
    found = find(labels)
    new_keys = {label: label_key(label) for label in labels if label not in found}
    first_spellings: dict[str, str] = {}
    for label, key in new_keys.items():
        first_spellings.setdefault(key, label)
    created = create_verbetes(list(first_spellings.values()), confirmed)
    id_by_key = {verbete.key: verbete.pk for verbete in created}
    return found | {label: [id_by_key[key]] for label, key in new_keys.items()}


def create_verbetes(labels: Sequence[str], confirmed: bool = True) -> list[Verbete]:
    if not labels:
        return []
    revision = next_revision()
    verbetes = [Verbete(label=label, key=label_key(label), revision=revision, confirmed=confirmed) for label in labels]
    insert(verbetes)
    insert([Spelling(verbete_id=verbete.pk, text=verbete.label, key=verbete.key) for verbete in verbetes])
    return verbetes


def header_of(groups: Groups, verbetes: Mapping[str, Sequence[int]]) -> Header:
    entries = [
        Entry(verbete_id, qualifies, label) for label, qualifies in flattened(groups) for verbete_id in verbetes[label]
    ]
    return Header(entries).without_repeats()


def withheld(names: Iterable[str]) -> set[str]:
    """Those of the names that a hidden decision has had as a label, and no published one or vocabulary has."""
    keys = {name: label_key(name) for name in names}
    if not keys:
        return set()
    hidden = Spelling.objects.filter(HIDDEN_SPELLING, key__any=set(keys.values()))
    hidden_keys = set(hidden.values_list("key", flat=True))
    if hidden_keys:
        public = Spelling.objects.filter(PUBLIC_SPELLING, key__any=hidden_keys)
        hidden_keys -= set(public.values_list("key", flat=True))
    return {name for name, key in keys.items() if key in hidden_keys}


def mark_listed(names: Iterable[str]) -> None:
    """An imported vocabulary or an admin gave these names."""
    Spelling.objects.filter(key__any=set(map(label_key, names)), listed=False).update(listed=True)

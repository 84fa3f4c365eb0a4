"""How often each verbete and spelling is used, which decides how a verbete is shown and whether it is public."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from ontology.text.folding import label_key
from verbetacao.core.db.bulk import amend, insert
from verbetacao.corpus.indexing import joined_lexemes, lexemes_of
from verbetacao.corpus.models import Acordao, Revision, Spelling, Verbete
from verbetacao.corpus.spellings import next_revision

Typed = tuple[int, str]  # a verbete, and a spelling of it
SpellingRows = dict[int, dict[str, dict[str, Any]]]  # by verbete and then by text, oldest first


class Usage:
    """Changes in the counts."""

    def __init__(self) -> None:
        self.spellings: Counter[Typed] = Counter()
        self.published_spellings: Counter[Typed] = Counter()
        self.published_verbetes: Counter[int] = Counter()
        self.sealed: set[Typed] = set()

    def add(self, acordao: Acordao, sign: int) -> None:
        """Count its header in, or with -1 out."""
        if not acordao.header:
            return
        typed = [(verbete, text) for verbete, _qualifies, text in acordao.header]
        count = Counter.update if sign > 0 else Counter.subtract
        count(self.spellings, typed)
        if acordao.hidden:
            self.sealed.update(typed)
        else:
            count(self.published_spellings, typed)
            count(self.published_verbetes, acordao.verbete_ids)

    def add_hidden(self, acordao_ids: Collection[int]) -> None:
        """Decisions that have just been hidden. A label that one had earlier may live on as a synonym."""
        if acordao_ids:
            self.sealed |= ever_typed(Revision.objects.filter(acordao__any=acordao_ids))


def ever_typed(steps: QuerySet[Revision]) -> set[Typed]:
    headers = steps.filter(after__has_key="header").order_by().values_list("after__header", flat=True)
    return {(verbete, text) for header in headers for verbete, _qualifies, text in header}


@dataclass
class Recount:
    relabelled: list[int] = field(default_factory=list)  # verbetes that are now shown in another spelling
    reworded: list[int] = field(default_factory=list)  # of those, the ones that are searched by other words
    public_labels_changed: bool = False


def apply(usage: Usage) -> Recount:
    changed = [
        typed
        for typed, change in usage.spellings.items()
        if change or usage.published_spellings[typed] or typed in usage.sealed
    ]
    changed += sorted(usage.sealed - usage.spellings.keys())
    touched = {verbete for verbete, _text in changed}
    touched.update(verbete for verbete, change in usage.published_verbetes.items() if change)
    recount = Recount()
    if not touched:
        return recount
    spellings: SpellingRows = defaultdict(dict)
    for row in Spelling.objects.filter(verbete__any=touched).order_by("pk").values():
        spellings[row["verbete_id"]][row["text"]] = dict(row)
    _count_spellings(changed, usage, spellings, recount)
    _count_verbetes(usage, spellings, recount)
    return recount


def _count_spellings(changed: list[Typed], usage: Usage, spellings: SpellingRows, recount: Recount) -> None:
    new = []
    known = []
    for typed in changed:
        verbete, text = typed
        row = spellings[verbete].get(text)
        if row is None and not usage.spellings[typed]:
            continue  # an undone merge has taken it away
        if row is None:
            row = {
                "verbete_id": verbete,
                "text": text,
                "key": label_key(text),
                "uses": 0,
                "published": 0,
                "sealed": False,
            }
            spellings[verbete][text] = row
        was_sealed_alone = row["sealed"] and not row["published"]
        row["uses"] += usage.spellings[typed]
        row["published"] += usage.published_spellings[typed]
        row["sealed"] = row["sealed"] or typed in usage.sealed
        if was_sealed_alone != (row["sealed"] and not row["published"]):
            recount.public_labels_changed = True
        if "id" in row:
            known.append({name: row[name] for name in ("id", "uses", "published", "sealed")})
        else:
            new.append(Spelling(**row))
    amend(Spelling, known)
    insert(new)


def _count_verbetes(usage: Usage, spellings: SpellingRows, recount: Recount) -> None:
    now = next_revision()
    counted = []
    known = Verbete.objects.filter(pk__any=spellings).values_list("pk", "label", "key", "named", "uses", "revision")
    for pk, label, key, named, uses, revision in known:
        own = {text: row["uses"] for text, row in spellings[pk].items() if row["key"] == key}
        new_label = label if named or not any(own.values()) else max(own, key=own.__getitem__)
        new_uses = uses + usage.published_verbetes[pk]
        if new_label != label:
            recount.relabelled.append(pk)
            if (lexemes_of(new_label), joined_lexemes(new_label)) != (lexemes_of(label), joined_lexemes(label)):
                recount.reworded.append(pk)
        # Other processes need to hear of a new label, and of a count that is of another order.
        noticeable = new_label != label or _digits(new_uses) != _digits(uses)
        counted.append({"id": pk, "label": new_label, "uses": new_uses, "revision": now if noticeable else revision})
    amend(Verbete, counted)


def _digits(count: int) -> int:
    return len(str(count)) if count else 0

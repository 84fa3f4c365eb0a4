"""How often each verbete and spelling is used, which decides how a verbete is shown and whether it is public."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import QuerySet

from ontology.text.folding import label_key
from verbetacao.core.db.bulk import insert_values, update_values
from verbetacao.corpus.header import Header
from verbetacao.corpus.indexing import joined_lexemes, lexemes_of
from verbetacao.corpus.models import Acordao, Revision
from verbetacao.corpus.verbetes.models import Spelling, Verbete
from verbetacao.corpus.verbetes.spellings import next_revision

Typed = tuple[int, str]  # a verbete's id, and a spelling of it


def typed_in(header: Header) -> list[Typed]:
    return [(entry.verbete_id, entry.typed) for entry in header]


def ever_typed(steps: QuerySet[Revision]) -> set[Typed]:
    """In any header that these steps left."""
    headers = steps.filter(after__has_key="header").order_by().values_list("after__header", flat=True)
    return {typed for stored in headers for typed in typed_in(Header.from_json(stored))}


class Usage:
    """Changes in the counts."""

    def __init__(self) -> None:
        self.spellings: Counter[Typed] = Counter()
        self.published_spellings: Counter[Typed] = Counter()
        self.published_verbetes: Counter[int] = Counter()
        self.sealed: set[Typed] = set()

    def count_in(self, acordao: Acordao) -> None:
        typed = typed_in(acordao.header)
        self.spellings.update(typed)
        if acordao.published:
            self.published_spellings.update(typed)
            self.published_verbetes.update(acordao.verbete_ids)
        else:
            self.sealed.update(typed)

    def count_out(self, acordao: Acordao) -> None:
        if not acordao.header:
            return
        typed = typed_in(acordao.header)
        self.spellings.subtract(typed)
        if acordao.published:
            self.published_spellings.subtract(typed)
            self.published_verbetes.subtract(acordao.verbete_ids)
        else:
            self.sealed.update(typed)

    def add_hidden(self, acordao_ids: Collection[int]) -> None:
        """Decisions that have just been hidden. A label that one had earlier may live on as a synonym."""
        if acordao_ids:
            self.sealed |= ever_typed(Revision.objects.filter(acordao__any=acordao_ids))

    def changed_spellings(self) -> list[Typed]:
        counted = [
            typed
            for typed, change in self.spellings.items()
            if change or self.published_spellings[typed] or typed in self.sealed
        ]
        return counted + sorted(self.sealed - self.spellings.keys())


@dataclass
class Recount:
    """What storing the counts brought about."""

    relabelled: list[int] = field(default_factory=list)  # verbetes that are shown in another spelling
    reworded: list[int] = field(default_factory=list)  # of those, the ones that are searched by other words
    public_labels_changed: bool = False


@dataclass(slots=True)
class _SpellingCounts:
    """A `Spelling` row, without the cost of a model instance."""

    id: int | None
    key: str
    uses: int = 0
    published: int = 0
    sealed: bool = False

    @property
    def hidden(self) -> bool:
        """As `HIDDEN_SPELLING`."""
        return self.sealed and not self.published


_Spellings = dict[int, dict[str, _SpellingCounts]]  # by verbete and then by text, oldest first


def store_counts(usage: Usage) -> Recount:
    changed = usage.changed_spellings()
    verbete_ids = {verbete_id for verbete_id, _text in changed}
    verbete_ids.update(verbete_id for verbete_id, change in usage.published_verbetes.items() if change)
    recount = Recount()
    if verbete_ids:
        spellings = _load_spellings(verbete_ids)
        _store_spelling_counts(changed, usage, spellings, recount)
        _store_verbete_counts(usage, spellings, recount)
    return recount


def _load_spellings(verbete_ids: set[int]) -> _Spellings:
    spellings: _Spellings = defaultdict(dict)
    rows = Spelling.objects.filter(verbete__any=verbete_ids).order_by("pk")
    for verbete_id, text, pk, key, uses, published, sealed in rows.values_list(
        "verbete", "text", "pk", "key", "uses", "published", "sealed"
    ):
        spellings[verbete_id][text] = _SpellingCounts(pk, key, uses, published, sealed)
    return spellings


def _store_spelling_counts(changed: list[Typed], usage: Usage, spellings: _Spellings, recount: Recount) -> None:
    new_rows = []
    changed_rows = []
    for typed in changed:
        verbete_id, text = typed
        counts = spellings[verbete_id].get(text)
        if counts is None and not usage.spellings[typed]:
            continue  # an undone merge has taken it away
        if counts is None:
            counts = _SpellingCounts(None, label_key(text))
            spellings[verbete_id][text] = counts
        was_hidden = counts.hidden
        counts.uses += usage.spellings[typed]
        counts.published += usage.published_spellings[typed]
        counts.sealed = counts.sealed or typed in usage.sealed
        if counts.hidden != was_hidden:
            recount.public_labels_changed = True
        if counts.id is None:
            new_rows.append((verbete_id, text, counts.key, counts.uses, counts.published, counts.sealed, False))
        else:
            row = {"id": counts.id, "uses": counts.uses, "published": counts.published, "sealed": counts.sealed}
            changed_rows.append(row)
    update_values(Spelling, changed_rows)
    if new_rows:
        insert_values(Spelling, ["verbete_id", "text", "key", "uses", "published", "sealed", "listed"], new_rows)


def _store_verbete_counts(usage: Usage, spellings: _Spellings, recount: Recount) -> None:
    new_revision = next_revision()
    changed_rows = []
    verbetes = Verbete.objects.filter(pk__any=spellings)
    for pk, label, key, named, uses, revision in verbetes.values_list(
        "pk", "label", "key", "named", "uses", "revision"
    ):
        new_label = label if named else _commonest_spelling(spellings[pk], key) or label
        new_uses = uses + usage.published_verbetes[pk]
        if new_label != label:
            recount.relabelled.append(pk)
            if _searched_words(new_label) != _searched_words(label):
                recount.reworded.append(pk)
        # Other processes need to hear of a new label, and of a count that is of another order.
        if new_label != label or _magnitude(new_uses) != _magnitude(uses):
            revision = new_revision
        changed_rows.append({"id": pk, "label": new_label, "uses": new_uses, "revision": revision})
    update_values(Verbete, changed_rows)


def _commonest_spelling(spellings: dict[str, _SpellingCounts], key: str) -> str | None:
    """Of the label itself, and not of a synonym. The oldest wins a tie."""
    uses = {text: counts.uses for text, counts in spellings.items() if counts.key == key and counts.uses}
    return max(uses, key=uses.__getitem__, default=None)


def _searched_words(label: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return lexemes_of(label), joined_lexemes(label)


def _magnitude(count: int) -> int:
    """0 for none, 1 up to nine, 2 up to ninety-nine, and so on."""
    return len(str(count)) if count else 0

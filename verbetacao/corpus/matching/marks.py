"""What a decision is recognised by, and how far two decisions agree in it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from typing import Self

from django.db.models import Q

from ontology.text.folding import label_key, words
from ontology.text.resemblance import Resemblance, resemblance
from ontology.text.secrecy import is_notice
from ontology.text.stemming import FUNCTION_WORDS
from verbetacao.corpus.fields import IDENTIFYING, DecisionFields, fields_from_json
from verbetacao.corpus.models import Acordao, Revision

DISTINCTIVE_WORDS = 8  # unrelated decisions often share an ementa that is shorter
NATIONAL_DIGITS = 14  # a CNJ number has at least these after its leading zeros, and names its own court
_CNJ_NUMBER = re.compile(r"(?<!\d)\d{1,7}\W?\d{2}\W?(?:19|20)\d{2}\W?\d\W?\d{2}\W?\d{4}(?!\d)")
_NOT_DIGIT = re.compile(r"[^0-9]")


def number_forms(processo: str) -> set[str]:
    """`REsp 1.302/SP (2011/0045-6)` is known by all its digits, and by `1302`. `Segredo de justiça` is no number."""
    if processo.isdecimal() and processo.isascii():
        return {processo.lstrip("0")} - {""}
    digit_runs = [_NOT_DIGIT.sub("", part) for part in processo.split()]
    all_digits = "".join(digit_runs)
    first_number = next((digits for digits in digit_runs if len(digits) > 2), "")
    cnj_numbers = [_NOT_DIGIT.sub("", number) for number in _CNJ_NUMBER.findall(processo)]
    return {form.lstrip("0") for form in (all_digits, first_number, *cnj_numbers)} - {""}


@lru_cache(maxsize=4096)
def _court_forms(tribunal: str) -> frozenset[str]:
    """`Tribunal de Justiça do Estado de São Paulo` is known as `TJSP` too."""
    main_words = [word for word in words(tribunal) if word not in FUNCTION_WORDS and word not in ("estado", "regiao")]
    initials = "".join(word if word.isdigit() else word[0] for word in main_words)
    # A state of one word has no initials of its own: Pará and Paraná.
    is_one_word_state = initials.startswith("tj") and len(initials) == 3
    forms = {label_key(tribunal)}
    if len(main_words) >= 3 and not is_one_word_state:
        forms.add(initials)
    return frozenset(forms - {""})


def _id_forms(source_id: str) -> set[str]:
    if not source_id or is_notice(source_id):
        return set()
    return {label_key(source_id).lstrip("0") or source_id}


@dataclass(frozen=True)
class Marks:
    """Each is a set, since a decision is still known by what it had before a correction. Empty means unknown."""

    courts: frozenset[str] = frozenset()
    ids: frozenset[str] = frozenset()
    numbers: frozenset[str] = frozenset()
    days: frozenset[str] = frozenset()
    ementas: frozenset[str] = frozenset()

    @classmethod
    def of(cls, given: DecisionFields) -> Self:
        day = given.get("data")
        ementa = given.get("ementa", "")
        return cls(
            courts=_court_forms(given.get("tribunal", "")),
            ids=frozenset(_id_forms(given.get("source_id", ""))),
            numbers=frozenset(number_forms(given.get("processo", ""))),
            days=frozenset([str(day)] if day else []),
            ementas=frozenset([ementa] if ementa and not is_notice(ementa) else []),
        )

    @classmethod
    def from_json(cls, stored: Mapping[str, list[str]]) -> Self:
        return cls(**{name: frozenset(values) for name, values in stored.items()})

    def to_json(self) -> dict[str, list[str]]:
        return {field.name: sorted(getattr(self, field.name)) for field in fields(self)}

    def __or__(self, other: "Marks") -> "Marks":
        return Marks(*(getattr(self, field.name) | getattr(other, field.name) for field in fields(self)))

    @cached_property
    def texts(self) -> list[list[str]]:
        """The ementas, as folded words."""
        return list(filter(None, map(words, self.ementas)))


def marks_of(acordaos: Sequence[Acordao]) -> dict[int, Marks]:
    """By decision id, with everything that each has been known by."""
    marks = {acordao.pk: Marks.of(acordao.as_fields()) for acordao in acordaos}
    changed_ids = [acordao.pk for acordao in acordaos if acordao.version > 1]
    if not changed_ids:
        return marks
    renaming = Q(before__has_any_keys=IDENTIFYING) | Q(details__has_key="also_known_as")
    steps = Revision.objects.filter(renaming, acordao__any=changed_ids)
    for pk, before, details in steps.values_list("acordao", "before", "details"):
        marks[pk] |= Marks.of(fields_from_json(before))
        marks[pk] |= Marks.of(fields_from_json(details.get("also_known_as", {})))
    return marks


def _agree(ours: frozenset[str], theirs: Iterable[str]) -> bool | None:
    return not ours.isdisjoint(theirs) if ours and theirs else None


class Comparison:
    """Each detail is True where the two agree, False where they differ, and None where either lacks it."""

    def __init__(self, ours: Marks, theirs: Marks) -> None:
        self.ours = ours
        self.theirs = theirs
        self.court = _agree(ours.courts, theirs.courts)
        self.id = _agree(ours.ids, theirs.ids)
        self.number = _agree(ours.numbers, theirs.numbers)
        self.day = _agree(ours.days, theirs.days)

    @property
    def repetitive(self) -> bool:
        """Each has its own id and its own number, so they are two cases, whatever text they share."""
        return self.id is False and self.number is False

    @property
    def nothing_differs(self) -> bool:
        return False not in (self.court, self.id, self.number, self.day)

    @property
    def same_id(self) -> bool:
        """Within one court, or with a court blank."""
        return bool(self.id) and self.court is not False

    @property
    def same_sitting(self) -> bool:
        """On one date, within one court or with a court blank."""
        return bool(self.day) and self.court is not False

    @property
    def same_process(self) -> bool:
        shared = self.ours.numbers & self.theirs.numbers
        return any(self.court is not False or len(number) >= NATIONAL_DIGITS for number in shared)

    @property
    def numbers_of_one_kind(self) -> bool:
        """One process can have both a CNJ number and a court's own, which then differ without saying anything."""
        ours = {len(number) >= NATIONAL_DIGITS for number in self.ours.numbers}
        theirs = {len(number) >= NATIONAL_DIGITS for number in self.theirs.numbers}
        return not ours.isdisjoint(theirs)

    @cached_property
    def _by_their_text(self) -> list[Resemblance]:
        if not self.ours.texts:
            return []
        return [max(resemblance(one, other) for one in self.ours.texts) for other in self.theirs.texts]

    @property
    def text(self) -> Resemblance | None:
        return max(self._by_their_text, default=None)

    @property
    def had_another_text(self) -> bool:
        return len(self.theirs.ementas) > 1 and Resemblance.OTHER in self._by_their_text

    @property
    def near_text(self) -> bool:
        return self.text in (Resemblance.NEAR, Resemblance.EQUAL)

    @property
    def distinctive_text(self) -> bool:
        return any(len(text) >= DISTINCTIVE_WORDS for text in self.ours.texts)

"""Whether a record is a decision that the site already has, or so like one that a person must say."""

import hashlib
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from ontology.text.folding import label_key, words
from ontology.text.resemblance import Resemblance, shared_words
from verbetacao.corpus.fields import DecisionFields
from verbetacao.corpus.matching import lookup
from verbetacao.corpus.matching.marks import Comparison, Marks, marks_of
from verbetacao.corpus.models import Acordao

ALIKE = 0.6  # the share of words in common from which two ementas under one id are wordings of one


def _digest(*parts: object) -> int:
    """As a signed 64-bit integer, which PostgreSQL indexes cheaply."""
    text = "\0".join(map(str, parts))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


class Fingerprint(NamedTuple):
    """What finds a row that comes again unchanged."""

    id: int | None  # a digest of court and source id, if there is an id
    content: int  # one of court, process number, date and ementa


def fingerprint(fields: DecisionFields, ementa_words: Sequence[str]) -> Fingerprint:
    court = label_key(fields.get("tribunal", ""))
    number = "".join(words(fields.get("processo", ""))).lstrip("0")
    id_key = _digest(court, fields["source_id"]) if "source_id" in fields else None
    content = _digest(court, number, fields.get("data"), " ".join(ementa_words))
    return Fingerprint(id_key, content)


class Likeness(IntEnum):
    OTHER = 0
    UNCLEAR = 1
    SAME = 2


def likeness(pair: Comparison) -> Likeness:
    """Of a record and a decision that is not exactly as the record says."""
    if pair.id:
        return _under_one_id(pair)
    if pair.repetitive or not pair.near_text:
        return Likeness.OTHER
    if pair.id is False:
        # A source may renumber its decisions, but one text under two ids is mostly boilerplate.
        same_process = pair.same_process and pair.day is not False
        same_sitting = pair.same_sitting and pair.distinctive_text
        renumbered = pair.text == Resemblance.EQUAL and (same_process or same_sitting)
        return Likeness.UNCLEAR if renumbered else Likeness.OTHER
    identifies = pair.number or pair.distinctive_text
    if pair.nothing_differs:
        return Likeness.SAME if identifies and pair.text == Resemblance.EQUAL else Likeness.UNCLEAR
    another_case = pair.number is False and False in (pair.court, pair.day)
    return Likeness.UNCLEAR if identifies and not another_case else Likeness.OTHER


def _under_one_id(pair: Comparison) -> Likeness:
    if pair.text == Resemblance.EQUAL:
        # Two courts may each number their rows from one, and share a stock ementa.
        return Likeness.UNCLEAR if pair.court is False and pair.number is False else Likeness.SAME
    details_allow = pair.court is not False and pair.number is not False and (pair.number or pair.day is not False)
    if details_allow and ((pair.number and pair.day) or _shared_words(pair) >= ALIKE):
        # With a court on one side alone, the id may well be another court's.
        one_lacks_court = bool(pair.ours.courts) != bool(pair.theirs.courts)
        return Likeness.UNCLEAR if one_lacks_court and not pair.number and not pair.near_text else Likeness.SAME
    return Likeness.UNCLEAR if pair.near_text else Likeness.OTHER


def _shared_words(pair: Comparison) -> float:
    return max((shared_words(one, other) for one in pair.ours.texts for other in pair.theirs.texts), default=0)


class Closest(NamedTuple):
    likeness: Likeness
    acordao_id: int  # 0 if none is alike


class _Rank(NamedTuple):
    """The greater is the closer."""

    likeness: Likeness
    agreeing_details: int
    shared_words: float


def closest(marks: Marks, others: Mapping[int, Marks]) -> Closest:
    """The likeliest of these decisions, and the oldest on a tie. Two that both seem to be it make it unclear."""
    ranks = {}
    for pk in sorted(others):
        pair = Comparison(marks, others[pk])
        if its_likeness := likeness(pair):
            agreeing_details = [pair.id, pair.number, pair.court, pair.day].count(True)
            ranks[pk] = _Rank(its_likeness, agreeing_details, _shared_words(pair))
    if not ranks:
        return Closest(Likeness.OTHER, 0)
    best_rank = max(ranks.values())
    best_ids = [pk for pk, rank in ranks.items() if rank == best_rank]
    return Closest(best_rank.likeness if len(best_ids) == 1 else Likeness.UNCLEAR, best_ids[0])


def twin_of(marks: Marks) -> Acordao | None:
    """The decision that a pasted one may be a copy of."""
    [candidate_ids] = lookup.DECISIONS.find([lookup.keys_of(marks)], lookup.FOR_DUPLICATES)
    candidates = Acordao.objects.in_bulk(candidate_ids)
    found = closest(marks, marks_of(list(candidates.values())))
    return candidates.get(found.acordao_id)

"""Copies of a decision that is held for a seal without a text.

Such a seal names its decision by id or number alone, so it cannot know a copy under another id. Until an admin says
whether the held decision, the original, is the one meant, whatever has its text is held along with it.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from verbetacao.corpus.matching import lookup
from verbetacao.corpus.matching.marks import Comparison, Marks, marks_of
from verbetacao.corpus.models import Acordao
from verbetacao.corpus.secrecy import rules
from verbetacao.corpus.secrecy.hits import Hit, released_holds
from verbetacao.corpus.secrecy.models import Hold, HoldReason, Seal


class Original(NamedTuple):
    acordao: Acordao
    seal: Seal


def add_copies(hits: Sequence[Hit]) -> list[Hit]:
    """The hits, and one more for each copy of a decision that they leave in doubt."""
    named = {(hit.acordao.pk, hit.seal.pk) for hit in hits if not hit.copy_of}
    # A decision that the seal reaches by itself is asked about for that alone.
    kept = [hit for hit in hits if not hit.copy_of or (hit.acordao.pk, hit.seal.pk) not in named]
    originals = _left_in_doubt(hits)
    if not originals:
        return kept
    marks = marks_of([original.acordao for original in originals])
    alike_ids = _ids_by_text([marks[original.acordao.pk] for original in originals])
    for original, ids in zip(originals, alike_ids, strict=True):
        ids -= {pk for pk in ids if (pk, original.seal.pk) in named}
    suspects = {acordao.pk: acordao for acordao in Acordao.objects.filter(pk__any=set().union(*alike_ids))}
    marks |= marks_of(list(suspects.values()))
    for original, ids in zip(originals, alike_ids, strict=True):
        kept += _copies(original, [suspects[pk] for pk in sorted(ids) if pk in suspects], marks)
    return kept


def copies_among(acordaos: Sequence[Acordao], marks: Mapping[int, Marks]) -> list[Hit]:
    """Those of these decisions, which have just been written, that copy one that is already held."""
    doubts = Hold.objects.filter(settlement="", seal__marks__ementas=[], copy_of=None, acordao__secret=False)
    if not acordaos or not doubts.exists():
        return []
    written_like = defaultdict(list)
    for acordao, ids in zip(acordaos, _ids_by_text([marks[acordao.pk] for acordao in acordaos]), strict=True):
        for pk in ids - {acordao.pk}:
            written_like[pk].append(acordao)
    holds = doubts.filter(acordao__any=written_like).select_related("acordao", "seal")
    originals = [Original(hold.acordao, hold.seal) for hold in holds if hold.seal]
    all_marks = {**marks, **marks_of([original.acordao for original in originals])}
    return [hit for original in originals for hit in _copies(original, written_like[original.acordao.pk], all_marks)]


def _left_in_doubt(hits: Sequence[Hit]) -> list[Original]:
    """A secret decision is not among them, since its own seal has its text."""
    doubts = [
        hit
        for hit in hits
        if not hit.seal.marks["ementas"] and not hit.finding.certain and not hit.copy_of and not hit.acordao.secret
    ]
    if not doubts:
        return []
    released = released_holds({hit.acordao.pk for hit in doubts})
    return [Original(hit.acordao, hit.seal) for hit in doubts if hit.question not in released]


def _ids_by_text(marks: Sequence[Marks]) -> list[set[int]]:
    """For each, the decisions that may have its text. Ids and numbers play no part."""
    texts = [Marks(ementas=its_marks.ementas) for its_marks in marks]
    keys = lookup.with_every_run([lookup.keys_of(text) for text in texts], texts)
    return lookup.DECISIONS.find(keys, lookup.FOR_SEALS)


def _copies(original: Original, suspects: Collection[Acordao], marks: Mapping[int, Marks]) -> list[Hit]:
    """Those with its text that the original's own seal would hide, if it had one."""
    original_marks = marks[original.acordao.pk]
    comparisons = {suspect: Comparison(original_marks, marks[suspect.pk]) for suspect in suspects}
    boilerplate = rules.is_boilerplate(comparisons.values())
    return [
        Hit(original.seal, suspect, rules.Finding(HoldReason.TEXT), rules.grounds(comparison), original.acordao.pk)
        for suspect, comparison in comparisons.items()
        if rules.shares_text(comparison) and rules.finding(comparison, boilerplate)
    ]

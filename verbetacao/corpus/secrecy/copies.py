"""Copies of a decision that is held for having a seal's id or process number.

The seal lacks that decision's text, so it cannot know a copy under another id. Until an admin says whether the held
decision, the original, is the one meant, whatever has its text is held along with it.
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


def add_copies(hits: Sequence[Hit], only_hold: Collection[int]) -> list[Hit]:
    """The hits, and one more for each copy of a decision that they leave in doubt."""
    if not any(hit.copy_of or _holds_by_name(hit, only_hold) for hit in hits):
        return list(hits)
    released = released_holds({hit.acordao.pk for hit in hits})
    direct = [hit for hit in hits if not hit.copy_of]
    named = {(hit.acordao.pk, hit.seal.pk) for hit in direct}
    unanswered = [hit for hit in direct if hit.question not in released]
    # A decision that the seal reaches by itself is asked about for that alone.
    asked_about = {(hit.acordao.pk, hit.seal.pk) for hit in unanswered}
    kept = [hit for hit in hits if not hit.copy_of or (hit.acordao.pk, hit.seal.pk) not in asked_about]
    originals = [Original(hit.acordao, hit.seal) for hit in unanswered if _holds_by_name(hit, only_hold)]
    if not originals:
        return kept
    marks = marks_of([original.acordao for original in originals])
    its_marks = [marks[original.acordao.pk] for original in originals]
    alike_ids = _ids_by_text([lookup.keys_of(one) for one in its_marks], its_marks)
    for original, ids in zip(originals, alike_ids, strict=True):
        ids -= {pk for pk in ids if (pk, original.seal.pk) in named}
    suspects = {acordao.pk: acordao for acordao in Acordao.objects.filter(pk__any=set().union(*alike_ids))}
    marks |= marks_of(list(suspects.values()))
    for original, ids in zip(originals, alike_ids, strict=True):
        kept += _copies(original, [suspects[pk] for pk in sorted(ids) if pk in suspects], marks)
    return kept


def copies_among(acordaos: Sequence[Acordao], marks: Mapping[int, Marks], keys: Mapping[int, lookup.Keys]) -> list[Hit]:
    """Those of these decisions, which have just been written, that copy one that is already held."""
    by_name = (HoldReason.ID, HoldReason.NUMBER)
    doubts = Hold.objects.filter(settlement="", reason__in=by_name, acordao__secret=False)
    if not acordaos or not doubts.exists():
        return []
    alike_ids = _ids_by_text([keys[acordao.pk] for acordao in acordaos], [marks[acordao.pk] for acordao in acordaos])
    written_like = defaultdict(list)
    for acordao, ids in zip(acordaos, alike_ids, strict=True):
        for pk in ids - {acordao.pk}:
            written_like[pk].append(acordao)
    holds = doubts.filter(acordao__any=written_like).select_related("acordao", "seal")
    originals = [Original(hold.acordao, hold.seal) for hold in holds if hold.seal]
    all_marks = {**marks, **marks_of([original.acordao for original in originals])}
    return [hit for original in originals for hit in _copies(original, written_like[original.acordao.pk], all_marks)]


def _holds_by_name(hit: Hit, only_hold: Collection[int]) -> bool:
    """A decision that is or becomes secret is no original, since its own seal has its text."""
    is_sealed = hit.finding is rules.OWN or hit.makes_secret(only_hold) or hit.acordao.secret
    return hit.finding.reason != HoldReason.TEXT and not is_sealed


def _ids_by_text(keys: Sequence[lookup.Keys], marks: Sequence[Marks]) -> list[set[int]]:
    """For each decision's keys and marks, the decisions that may have its text."""
    text_keys = [lookup.without_names(its_keys) for its_keys in keys]
    return lookup.DECISIONS.find(lookup.with_every_run(text_keys, marks), lookup.FOR_SEALS)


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

"""Find the decisions that seals must hide. `writes.save` applies what is found, so nothing here changes a decision."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from verbetacao.core.db.bulk import insert, update
from verbetacao.corpus.matching import lookup
from verbetacao.corpus.matching.marks import Comparison, Marks, marks_of
from verbetacao.corpus.models import Acordao
from verbetacao.corpus.secrecy import rules
from verbetacao.corpus.secrecy.models import Hold, Seal, SealKind, Settlement


@dataclass(frozen=True)
class Hit:
    """A decision that is, or might be, the one that a seal is on."""

    seal: Seal
    acordao: Acordao
    finding: rules.Finding
    grounds: str = ""


def decisions_under(seals: Sequence[Seal]) -> list[Hit]:
    """The seals need not be stored. A seal's own decision is among the hits, and certain."""
    if not seals:
        return []
    sealed = [Marks.from_json(seal.marks) for seal in seals]
    found = lookup.DECISIONS.find(lookup.widened(list(map(lookup.keys_of, sealed)), sealed), lookup.FOR_SEALS)
    own = dict(Acordao.objects.filter(uuid__any={seal.decision for seal in seals} - {None}).values_list("uuid", "pk"))
    candidates = {each.pk: each for each in Acordao.objects.filter(pk__any=set(own.values()).union(*found))}
    marks = marks_of(list(candidates.values()))
    hits = []
    for seal, its_marks, ids in zip(seals, sealed, found, strict=True):
        own_id = own.get(seal.decision) if seal.decision else None
        if own_id:
            hits.append(Hit(seal, candidates[own_id], rules.OWN))
        pairs = [(candidates[pk], Comparison(its_marks, marks[pk])) for pk in sorted(ids - {own_id}) if pk in marks]
        if seal.boilerplate is None:
            seal.boilerplate = rules.is_boilerplate(pair for _acordao, pair in pairs)
        hits += _judged(seal, pairs)
    update([seal for seal in seals if seal.pk], ["boilerplate"])
    return hits


def seals_over(acordaos: Sequence[Acordao], marks: Mapping[int, Marks], keys: Mapping[int, lookup.Keys]) -> list[Hit]:
    """`marks` and `keys` are these decisions', by their ids."""
    if not acordaos or not Seal.standing.exists():
        return []
    probes = lookup.widened([keys[each.pk] for each in acordaos], [marks[each.pk] for each in acordaos])
    suspects = defaultdict(list)
    for acordao, seal_ids in zip(acordaos, lookup.SEALS.find(probes, lookup.FOR_SEALS), strict=True):
        for seal_id in seal_ids:
            suspects[seal_id].append(acordao)
    hits = []
    for seal in Seal.standing.filter(pk__any=suspects).order_by("pk"):
        sealed = Marks.from_json(seal.marks)
        pairs = [(each, Comparison(sealed, marks[each.pk])) for each in suspects[seal.pk] if each.uuid != seal.decision]
        found = _judged(seal, pairs)
        if found and not seal.boilerplate and rules.is_boilerplate(pair for _each, pair in pairs if pair.repetitive):
            seal.boilerplate = True
            seal.save(update_fields=["boilerplate"])
            found = _judged(seal, pairs)
        hits += found
    return hits


def _judged(seal: Seal, pairs: Sequence[tuple[Acordao, Comparison]]) -> list[Hit]:
    found = [(acordao, pair, rules.finding(pair, bool(seal.boilerplate))) for acordao, pair in pairs]
    # A seal that names no court is certain only of the one decision that it can mean.
    courts = {pair.theirs.courts for _acordao, pair, finding in found if finding and finding.certain}
    ambiguous = seal.any_court and (seal.decision is not None or len(courts) > 1)
    return [
        Hit(seal, acordao, rules.Finding(finding.reason) if ambiguous else finding, rules.grounds(pair))
        for acordao, pair, finding in found
        if finding
    ]


def enforce(hits: Sequence[Hit], only_hold: Collection[int] = ()) -> dict[int, set[str]]:
    """Record the holds, and say for each decision to hide which flags to set: `secret`, `withdrawn` or `held`.

    A withdrawal only holds other decisions: one of two copies is often withdrawn so that the other may stay.
    """
    hits = [hit for hit in hits if not getattr(hit.acordao, hit.seal.kind)]
    if not hits:
        return {}
    earlier = Hold.objects.filter(acordao__any={hit.acordao.pk for hit in hits})
    released = set(earlier.filter(settlement=Settlement.RELEASED).values_list("acordao", "seal", "grounds"))
    waiting = set(earlier.filter(settlement="").values_list("acordao", "seal"))
    flags: dict[int, set[str]] = defaultdict(set)
    doubts: dict[tuple[int, int], Hold] = {}
    for hit in hits:
        pk = hit.acordao.pk
        if hit.finding is rules.OWN:
            flags[pk].add(hit.seal.kind)
        elif hit.acordao.secret or (pk, hit.seal.pk, hit.grounds) in released:
            continue
        elif hit.finding.certain and hit.seal.kind == SealKind.SECRET and pk not in only_hold:
            flags[pk].add(hit.seal.kind)
            _adopt(hit)
        elif (pk, hit.seal.pk) not in waiting:
            reason = hit.finding.reason.value
            doubts[pk, hit.seal.pk] = Hold(acordao_id=pk, seal_id=hit.seal.pk, reason=reason, grounds=hit.grounds)
    holds = [hold for hold in doubts.values() if hold.acordao_id not in flags]
    insert(holds)
    return {hold.acordao_id: {"held"} for hold in holds} | flags


def _adopt(hit: Hit) -> None:
    """A seal whose decision is gone, or had never come, becomes that of the decision that it has found."""
    seal = hit.seal
    if not seal.decision or not Acordao.objects.filter(uuid=seal.decision).exists():
        seal.decision = hit.acordao.uuid
        seal.save(update_fields=["decision"])

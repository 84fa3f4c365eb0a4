"""Find the decisions that seals must hide. `writes.save` applies what is found, so nothing here changes a decision."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from verbetacao.core.db.bulk import insert, update
from verbetacao.corpus.matching import lookup
from verbetacao.corpus.matching.marks import Comparison, Marks, marks_of
from verbetacao.corpus.models import Acordao
from verbetacao.corpus.secrecy import rules
from verbetacao.corpus.secrecy.models import Hold, Seal, SealKind, Settlement


class Question(NamedTuple):
    """Whether a decision is the one that a seal is on, given certain grounds."""

    acordao_id: int
    seal_id: int | None
    grounds: str


@dataclass(frozen=True)
class Hit:
    """A decision that is, or might be, the one that a seal is on."""

    seal: Seal
    acordao: Acordao
    finding: rules.Finding
    grounds: str = ""
    copy_of: int | None = None  # see `copies`

    @property
    def question(self) -> Question:
        return Question(self.acordao.pk, self.seal.pk, self.grounds)

    def makes_secret(self, only_hold: Collection[int]) -> bool:
        """Without an admin's being asked."""
        return self.finding.certain and self.seal.kind == SealKind.SECRET and self.acordao.pk not in only_hold


class Suspect(NamedTuple):
    """A decision that shares keys with a seal, and how the two compare."""

    acordao: Acordao
    comparison: Comparison


def decisions_under(seals: Sequence[Seal]) -> list[Hit]:
    """The seals need not be stored. A seal's own decision is among the hits, and certain."""
    if not seals:
        return []
    sealed_marks = [Marks.from_json(seal.marks) for seal in seals]
    keys = [lookup.keys_of(marks) for marks in sealed_marks]
    suspect_ids = lookup.DECISIONS.find(lookup.with_every_run(keys, sealed_marks), lookup.FOR_SEALS)
    own_decisions = Acordao.objects.filter(uuid__any={seal.decision for seal in seals} - {None})
    id_by_uuid = dict(own_decisions.values_list("uuid", "pk"))
    wanted_ids = set(id_by_uuid.values()).union(*suspect_ids)
    acordaos = {acordao.pk: acordao for acordao in Acordao.objects.filter(pk__any=wanted_ids)}
    marks = marks_of(list(acordaos.values()))
    hits = []
    for seal, its_marks, its_suspect_ids in zip(seals, sealed_marks, suspect_ids, strict=True):
        own_id = id_by_uuid.get(seal.decision) if seal.decision else None
        if own_id:
            hits.append(Hit(seal, acordaos[own_id], rules.OWN))
        other_ids = [pk for pk in sorted(its_suspect_ids) if pk != own_id and pk in acordaos]
        suspects = [Suspect(acordaos[pk], Comparison(its_marks, marks[pk])) for pk in other_ids]
        if seal.boilerplate is None:
            seal.boilerplate = rules.is_boilerplate(suspect.comparison for suspect in suspects)
        hits += _hits_among(suspects, seal)
    update([seal for seal in seals if seal.pk], ["boilerplate"])
    return hits


def seals_over(acordaos: Sequence[Acordao], marks: Mapping[int, Marks], keys: Mapping[int, lookup.Keys]) -> list[Hit]:
    """`marks` and `keys` are these decisions', by their ids."""
    if not acordaos or not Seal.standing.exists():
        return []
    ids = [acordao.pk for acordao in acordaos]
    probes = lookup.with_every_run([keys[pk] for pk in ids], [marks[pk] for pk in ids])
    near_seal = defaultdict(list)
    for acordao, seal_ids in zip(acordaos, lookup.SEALS.find(probes, lookup.FOR_SEALS), strict=True):
        for seal_id in seal_ids:
            near_seal[seal_id].append(acordao)
    hits = []
    for seal in Seal.standing.filter(pk__any=near_seal).order_by("pk"):
        sealed_marks = Marks.from_json(seal.marks)
        others = [acordao for acordao in near_seal[seal.pk] if acordao.uuid != seal.decision]
        suspects = [Suspect(acordao, Comparison(sealed_marks, marks[acordao.pk])) for acordao in others]
        its_hits = _hits_among(suspects, seal)
        other_cases = (suspect.comparison for suspect in suspects if suspect.comparison.repetitive)
        if its_hits and not seal.boilerplate and rules.is_boilerplate(other_cases):
            seal.boilerplate = True
            seal.save(update_fields=["boilerplate"])
            its_hits = _hits_among(suspects, seal)
        hits += its_hits
    return hits


def released_holds(acordao_ids: Collection[int]) -> set[Question]:
    """What admins have already answered, by releasing these decisions."""
    holds = Hold.objects.filter(acordao__any=acordao_ids, settlement=Settlement.RELEASED)
    return {Question(*row) for row in holds.values_list(*Question._fields)}


def _hits_among(suspects: Sequence[Suspect], seal: Seal) -> list[Hit]:
    hits = []
    certain_courts = set()
    for suspect in suspects:
        if finding := rules.finding(suspect.comparison, bool(seal.boilerplate)):
            hits.append(Hit(seal, suspect.acordao, finding, rules.grounds(suspect.comparison)))
            if finding.certain:
                certain_courts.add(suspect.comparison.theirs.courts)
    # A seal that names no court is certain only of the one decision that it can mean.
    if seal.any_court and certain_courts and (len(certain_courts) > 1 or _may_mean_another(seal)):
        return [replace(hit, finding=rules.Finding(hit.finding.reason, certain=False)) for hit in hits]
    return hits


def _may_mean_another(seal: Seal) -> bool:
    """Than the decisions in hand: it has found one before, or an admin has yet to answer for one."""
    if seal.decision is not None:
        return True
    return seal.pk is not None and Hold.objects.filter(seal=seal, settlement="").exists()


def record_holds(hits: Sequence[Hit], only_hold: Collection[int] = ()) -> dict[int, set[str]]:
    """Returns, for each decision to hide, which flags to set: `secret`, `withdrawn` or `held`.

    A withdrawal only holds other decisions: one of two copies is often withdrawn so that the other may stay.
    """
    hits = [hit for hit in hits if not getattr(hit.acordao, hit.seal.kind)]
    if not hits:
        return {}
    acordao_ids = {hit.acordao.pk for hit in hits}
    released = released_holds(acordao_ids)
    open_holds = Hold.objects.filter(acordao__any=acordao_ids, settlement="")
    waiting = set(open_holds.values_list("acordao", "seal", "copy_of"))
    flags: dict[int, set[str]] = defaultdict(set)
    doubts: dict[tuple[int, int, int | None], Hold] = {}
    for hit in hits:
        pk = hit.acordao.pk
        if hit.finding is rules.OWN:
            flags[pk].add(hit.seal.kind)
        elif hit.acordao.secret or hit.question in released:
            continue
        elif hit.makes_secret(only_hold):
            flags[pk].add(hit.seal.kind)
            _adopt(hit)
        elif (pk, hit.seal.pk, hit.copy_of) not in waiting:
            doubts[pk, hit.seal.pk, hit.copy_of] = Hold(
                acordao_id=pk,
                seal_id=hit.seal.pk,
                copy_of_id=hit.copy_of,
                reason=hit.finding.reason.value,
                grounds=hit.grounds,
            )
    holds = [hold for hold in doubts.values() if hold.acordao_id not in flags]
    insert(holds)
    return {hold.acordao_id: {"held"} for hold in holds} | flags


def _adopt(hit: Hit) -> None:
    """A seal whose decision is gone, or had never come, becomes that of the decision that it has found."""
    seal = hit.seal
    if not seal.decision or not Acordao.objects.filter(uuid=seal.decision).exists():
        seal.decision = hit.acordao.uuid
        seal.save(update_fields=["decision"])

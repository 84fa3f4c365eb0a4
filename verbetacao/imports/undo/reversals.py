"""Work out, from the history, what undoing an import puts back."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Value
from django.db.models.functions import Concat

from verbetacao.corpus.history import StepDetails
from verbetacao.corpus.models import Action, Listing, Revision
from verbetacao.corpus.writes import BY_PEOPLE
from verbetacao.imports.merging.identity import Fingerprint

UNDO_PREFIX = "undo-"  # before the batch that an undo's steps take back
ANY_FIELD = ""
LISTINGS_AT_ONCE = 20  # each has thousands of ids


class Step(NamedTuple):
    """A `Revision`."""

    pk: int
    acordao_id: int
    batch: str
    before: dict[str, Any]
    details: StepDetails


@dataclass
class Reversal:
    """What one import did to one decision, to be put back."""

    added: bool = False
    before: dict[str, Any] = field(default_factory=dict)  # as the history has it
    cells: dict[str, Any] = field(default_factory=dict)
    fingerprint: Fingerprint | None = None  # from before an admin merged a held row into it


@dataclass
class StandingImports:
    """What the imports that have not been undone say of some decisions."""

    acordao_ids: set[int]
    undone_batches: set[str]
    # By field and then by decision: the last revision as of which one of them gave it.
    _given_as_of: dict[str, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))
    _last_listing: int = 0

    def catch_up(self) -> None:
        """Another import may run between two batches of the undo."""
        newer = Listing.objects.filter(pk__gt=self._last_listing).exclude(batch__any=self.undone_batches)
        for listing in newer.order_by("pk").iterator(LISTINGS_AT_ONCE):
            as_of = dict.fromkeys(self.acordao_ids.intersection(listing.acordao_ids), listing.last_revision)
            for name in (ANY_FIELD, *listing.fields):
                self._given_as_of[name] |= as_of
            self._last_listing = listing.pk

    def confirm(self, step: Step) -> bool:
        """Whether one of them has said the same since that step."""
        names: Iterable[str] = step.before or [ANY_FIELD]
        return any(self._given_as_of[name].get(step.acordao_id, 0) >= step.pk for name in names)


class Reversals:
    """For some decisions, the steps of undone imports that nothing has built on since.

    An import that was undone earlier may have left steps that only this one was keeping, and those go too.
    """

    def __init__(self, acordao_ids: list[int], batch: str, standing: StandingImports) -> None:
        self.by_import: dict[str, dict[int, Reversal]] = defaultdict(dict)  # the latest import first
        self.kept_ids: set[int] = set()  # decisions in which something that this import did must stay
        self._batch = batch
        self._standing = standing
        self._blocked_ids: set[int] = set()  # those whose older steps all stay
        self._later_cells: dict[int, set[str]] = defaultdict(set)
        for step in _steps_newest_first(acordao_ids):
            self._consider(step)

    @property
    def added_ids(self) -> set[int]:
        return {pk for pk, reversal in self._all() if reversal.added}

    @property
    def changed_ids(self) -> set[int]:
        return {pk for pk, reversal in self._all() if reversal.before}

    def _all(self) -> list[tuple[int, Reversal]]:
        return [pair for reversals in self.by_import.values() for pair in reversals.items()]

    def _consider(self, step: Step) -> None:
        is_undone = step.batch in self._standing.undone_batches
        adds = step.details.get("added", False)
        if not is_undone and not step.before and step.details.keys() == {"cells"}:
            # A standing import that changed no field keeps the decision, and only the cells that it gave.
            self._later_cells[step.acordao_id].update(step.details["cells"])
            return
        if not is_undone or self._standing.confirm(step) or (adds and step.acordao_id in self._later_cells):
            self._blocked_ids.add(step.acordao_id)
        if step.acordao_id not in self._blocked_ids:
            self._reverse(step)
        elif step.batch == self._batch and (step.before or adds):
            self.kept_ids.add(step.acordao_id)

    def _reverse(self, step: Step) -> None:
        reversal = self.by_import[step.batch].setdefault(step.acordao_id, Reversal())
        reversal.added |= step.details.get("added", False)
        reversal.before |= {name: value for name, value in step.before.items() if name != "secret"}
        given_since = self._later_cells.get(step.acordao_id, set())
        former_cells = step.details.get("cells", {})
        reversal.cells |= {column: cell for column, cell in former_cells.items() if column not in given_since}
        if "fingerprint" in step.details:
            reversal.fingerprint = Fingerprint(*json.loads(step.details["fingerprint"]))


def _steps_newest_first(acordao_ids: list[int]) -> list[Step]:
    """What people and imports have done to these decisions, less what has been undone since."""
    its_undo = Revision.objects.filter(
        acordao=OuterRef("acordao"),
        action=Action.UNDO,
        batch=Concat(Value(UNDO_PREFIX), OuterRef("batch")),
        pk__gt=OuterRef("pk"),
    )
    actions = (Action.IMPORT, *BY_PEOPLE)
    steps = Revision.objects.filter(acordao__any=acordao_ids, acordao__discarded=False, action__in=actions)
    standing_steps = steps.exclude(Exists(its_undo)).order_by("-pk")
    return [Step(*row) for row in standing_steps.values_list(*Step._fields)]

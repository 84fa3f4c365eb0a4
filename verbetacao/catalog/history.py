"""A decision's revisions, put into words."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from verbetacao.corpus.header import Header
from verbetacao.corpus.history import StepDetails
from verbetacao.corpus.models import Acordao, Preferences, Revision
from verbetacao.corpus.secrecy.models import Settlement
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.hierarchy import placement

SHOWN = (
    "header",
    "ementa",
    "tribunal",
    "orgao",
    "relator",
    "processo",
    "data",
    "url",
    "source_id",
    "secret",
    "withdrawn",
    "held",
)
_FIELD_NAMES = {field.name: field.verbose_name for field in Acordao._meta.fields}


class FieldChange(NamedTuple):
    name: str
    before: str
    after: str


@dataclass(frozen=True)
class Step:
    revision: Revision
    changes: list[FieldChange]
    rejected: list[str]  # labels
    header: Header  # that it left; empty if it changed none


def revisions_since(acordao: Acordao, version: int) -> list[Revision]:
    """What someone who opened that version has missed, newest first. It is never empty."""
    count = max(acordao.version - version, 1)
    return list(acordao.revisions.select_related("user")[:count])


def steps_of(revisions: Iterable[Revision]) -> list[Step]:
    narrator = _Narrator()
    return [narrator.step(revision) for revision in revisions]


class _Narrator:
    """Tells the past in today's labels, header style and names of categories."""

    def __init__(self) -> None:
        self.vocabulary = current_vocabulary()
        self.categories = placement.serving_categories(self.vocabulary)
        self.style = Preferences.load().style

    def step(self, revision: Revision) -> Step:
        details: StepDetails = revision.details
        changes = [self._change(name, revision) for name in SHOWN if name in revision.after]
        if "category_verdicts" in revision.after or details.get("categories"):
            changes.append(FieldChange(str(_FIELD_NAMES["category_verdicts"]), "", self._verdicts(revision)))
        if because := details.get("because"):
            changes.append(FieldChange(_("Why, for the record"), "", because))
        if settlement := details.get("settlement"):
            changes.append(FieldChange(_("Why, for the record"), "", str(Settlement(settlement).label)))
        rejected = [self.vocabulary.label(verbete_id) for verbete_id in details.get("rejected", [])]
        return Step(revision, changes, rejected, Header.from_json(revision.after.get("header", [])))

    def _change(self, name: str, revision: Revision) -> FieldChange:
        before = self._in_words(name, revision.before.get(name))
        after = self._in_words(name, revision.after[name])
        return FieldChange(str(_FIELD_NAMES[name]), before, after)

    def _in_words(self, name: str, value: Any) -> str:
        if name == "header":
            return self.vocabulary.header_text(Header.from_json(value or []), self.style)
        if isinstance(value, bool):
            return _("yes") if value else _("no")
        return str(value or "")

    def _verdicts(self, revision: Revision) -> str:
        """An approval has the names of its own day."""
        by_name = revision.details.get("categories")
        if not by_name:
            verdicts = self.categories.current_verdicts(revision.after["category_verdicts"])
            by_name = {self.categories.names[category_id]: accepted for category_id, accepted in verdicts.items()}
        marked = [f"✓ {name}" if accepted else f"✕ {name}" for name, accepted in by_name.items()]
        return "; ".join(marked) or _("Those that its verbetes lead to")

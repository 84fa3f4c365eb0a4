"""A decision's revisions, put into words."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from ontology.headers.grammar import write
from verbetacao.corpus.models import Acordao, Revision
from verbetacao.corpus.secrecy.models import Settlement
from verbetacao.corpus.vocabulary import Vocabulary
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
_NAMES = {field.name: field.verbose_name for field in Acordao._meta.fields}


@dataclass(frozen=True)
class Step:
    revision: Revision
    changes: list[tuple[str, ...]]  # the field's name, before and after
    rejected: list[str]


def _in_words(name: str, value: Any, vocabulary: Vocabulary) -> str:
    if name == "header":
        return write(vocabulary.groups(value or []))
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return str(value or "")


def _verdicts(revision: Revision) -> str:
    """An approval has the names of its day. Any other step is told in today's."""
    verdicts = revision.details.get("categories")
    if not verdicts and (hierarchy := placement.serving()):
        standing = hierarchy.verdicts(revision.after["category_verdicts"])
        verdicts = {hierarchy.tree.categories[category].name: accepted for category, accepted in standing.items()}
    marked = [f"{'✓' if accepted else '✕'} {name}" for name, accepted in (verdicts or {}).items()]
    return "; ".join(marked) or _("Those that its verbetes lead to")


def step(revision: Revision, vocabulary: Vocabulary) -> Step:
    changes = [
        (
            str(_NAMES[name]),
            *(_in_words(name, side.get(name), vocabulary) for side in (revision.before, revision.after)),
        )
        for name in SHOWN
        if name in revision.after
    ]
    if "category_verdicts" in revision.after or revision.details.get("categories"):
        changes.append((str(_NAMES["category_verdicts"]), "", _verdicts(revision)))
    if because := revision.details.get("because"):
        changes.append((_("Why, for the record"), "", because))
    if settlement := revision.details.get("settlement"):
        changes.append((_("Why, for the record"), "", str(Settlement(settlement).label)))
    return Step(revision, changes, [vocabulary.label(verbete) for verbete in revision.details.get("rejected", [])])

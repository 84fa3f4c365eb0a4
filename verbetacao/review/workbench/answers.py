"""What the editor's screen is sent. `static/js/review` reads these fields by name."""

from dataclasses import dataclass, field
from uuid import UUID


@dataclass(kw_only=True)
class ShownVerbete:
    """It comes with all that the screen needs to put it in the header without asking the server."""

    id: int | None  # none for a label that is no verbete yet
    label: str
    as_qualifier: str  # the label as it is written after a dash
    categories: list[int]


@dataclass(kw_only=True)
class ShownEntry(ShownVerbete):
    qualifies: bool
    near: list[str] = field(default_factory=list)  # for a new label, the verbetes that the editor may have meant


@dataclass(kw_only=True)
class ShownSuggestion(ShownVerbete):
    note: str
    probability: float | None  # none for one that the editor has already accepted
    passages: list[tuple[int, int]]  # where each starts and ends in the ementa
    similar: list[int]  # keys of `Suggestions.similar`


@dataclass(kw_only=True)
class ShownMatch(ShownVerbete):
    synonym: str
    uses: int


@dataclass
class SimilarDecision:
    title: str
    url: str
    header: str
    excerpt: str


@dataclass(kw_only=True)
class Suggestions:
    suggestions: list[ShownSuggestion] = field(default_factory=list)
    similar: dict[int, SimilarDecision] = field(default_factory=dict)
    category_chances: dict[int, float] = field(default_factory=dict)
    likely_categories: list[int] = field(default_factory=list)  # listed, but only a verbete or the editor ticks one


@dataclass
class Details:
    orgao: str
    relator: str
    data: str
    link: str


@dataclass
class Twin:
    """A decision that a pasted one may be a copy of."""

    title: str
    url: str
    hidden: bool


@dataclass
class Comment:
    author: str
    comment: str


@dataclass
class NamedCategory:
    id: int
    name: str


@dataclass(kw_only=True)
class Card(Suggestions):
    """Everything that the screen shows about one decision."""

    uuid: UUID | None  # none for pasted text
    version: int
    title: str
    details: Details
    ementa: str
    secret: bool
    hidden: bool  # withdrawn or held
    approved: bool
    twin: Twin | None
    held_by: str  # a colleague who has it open
    flags: list[Comment]
    header: list[ShownEntry]
    proposed: list[int]  # the verbetes of that header, if it is the model's
    rejected: list[int]
    all_categories: list[NamedCategory]
    verdicts: dict[int, bool]
    model: int | None
    notice: str


@dataclass
class EmptyQueue:
    reasons: list[str]
    skipped: int


@dataclass
class MissedChange:
    """What someone else did to a decision while it was open."""

    who: str
    field: str
    now: str

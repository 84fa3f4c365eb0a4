"""What a step in a decision's history may say besides the fields that changed, and how steps are filed together."""

from typing import Any, TypedDict

IMPORT_PREFIX = "import-"


class StepDetails(TypedDict, total=False):
    """`Revision.details`."""

    # An approval.
    model: int | None  # the one whose proposal was on screen
    proposed: list[int]  # verbetes
    rejected: list[int]
    categories: dict[str, bool]  # new verdicts, under the names that the categories had then
    # An import.
    added: bool
    cells: dict[str, Any]  # what the source's row had in the cells that changed
    # A settled hold.
    settlement: str
    also_known_as: dict[str, Any]  # the identifying fields of a copy that an admin said is this decision
    fingerprint: str  # the source's, before that copy's took its place
    # A lifted seal.
    because: str
    # An undo.
    undone: bool
    discarded: bool


def import_batch(job_id: int) -> str:
    """The `batch` under which an import's revisions, listings and seals are filed."""
    return f"{IMPORT_PREFIX}{job_id}"


def import_job_id(batch: str) -> int | None:
    """The reverse of `import_batch`. None for a batch that is no import's."""
    return int(batch.removeprefix(IMPORT_PREFIX)) if batch.startswith(IMPORT_PREFIX) else None

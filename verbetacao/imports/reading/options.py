"""What a user can say about a file of decisions."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Options:
    """Whatever is left out is worked out from the file."""

    columns: Mapping[str, str] = field(default_factory=dict)  # by field; an empty name leaves the field out
    date_order: str = ""  # a `DateOrder`
    commas: bool | None = None  # whether they separate verbetes
    tribunal: str = ""  # for rows that name no court
    header_in_ementa: bool = False

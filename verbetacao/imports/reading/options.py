"""What a user can say about a file of decisions."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Options:
    """What a user can say about a file. Whatever is left out is worked out from the file."""

    columns: Mapping[str, str] = field(default_factory=dict)
    date_order: str = ""
    commas: bool | None = None  # whether they separate verbetes
    tribunal: str = ""  # for rows that name no court
    header_in_ementa: bool = False

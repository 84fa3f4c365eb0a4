"""What a cell holds, whichever program wrote it."""

import re
from typing import Any

from ontology.text.cleaning import one_line

FIRST_INEXACT_NUMBER = 10**15  # a spreadsheet keeps fifteen digits
# An object such as `{"id": 3, "nome": "Pleno"}` stands for the text under the first of these keys that it has.
LABEL_KEYS = ("label", "nome", "name", "descricao", "sigla", "texto")

_NO_VALUE = frozenset(["null", "none", "nan", "na", "n/a", "#n/a", "#n/d", "n/d", "\\n", "-", "–", "—"])
_LONGEST_NO_VALUE = max(map(len, _NO_VALUE))
_SPREADSHEET_ERROR = re.compile(r"#[A-ZÚ/0_]{3,14}[!?]")
_WHOLE_NUMBER_WITH_DECIMAL = re.compile(r"^(\d+)[.,]0$")


def plain_value(cell: Any) -> Any:
    """A spreadsheet's cell as a text or a number, which JSON can store."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < FIRST_INEXACT_NUMBER:
        return int(cell)
    if isinstance(cell, int | float):
        return cell
    # A date becomes its text. So does an error, such as #REF!, which has it in `value`.
    return str(getattr(cell, "value", cell))


def cell_text(cell: Any) -> str:
    """Empty for the many ways that programs write "no value"."""
    if isinstance(cell, list):
        return "\n".join(map(cell_text, cell))
    if isinstance(cell, dict):
        return next((cell_text(cell[key]) for key in LABEL_KEYS if key in cell), "")
    written = "" if cell is None else str(cell).strip()
    if written.startswith("#") and _SPREADSHEET_ERROR.fullmatch(written):
        return ""
    if len(written) <= _LONGEST_NO_VALUE and written.lower() in _NO_VALUE:
        return ""
    return written


def cell_identifier(cell: Any) -> str:
    """Without the `.0` that a trip through a data frame adds."""
    return _WHOLE_NUMBER_WITH_DECIMAL.sub(r"\1", one_line(cell_text(cell)))

"""The kinds of file that rows are read from.

To add one, write a module here with a function `read(file, wanted)` and put it in `FORMATS`. The function looks at
the file's content, never at its name. It returns the rows, or None if the file is of another kind.
"""

from collections.abc import Callable, Iterator

from verbetacao.core.tables.formats import delimited, json_document, json_lines, workbook
from verbetacao.core.tables.opening import OpenFile
from verbetacao.core.tables.rows import Row, WantedTable

Format = Callable[[OpenFile, WantedTable], Iterator[Row] | None]

# They are tried in this order. Binary formats come first, and delimited text comes last because it takes any file.
FORMATS: list[Format] = [
    workbook.read,
    json_lines.read,
    json_document.read,
    delimited.read,
]

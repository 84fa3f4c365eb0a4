"""Column names in a form in which their many spellings can be compared."""

import re

from ontology.text.folding import words

LONGEST_NAME = 80
# Words that say nothing about what a column holds: `ds_assunto`, `Nome do autor`, `txtTitulo`.
_FILLER = frozenset(
    "a o de do da dos das em of the ds desc descricao nm nome name txt tx str fl flag ind in is sg sigla e".split()
)
_CAMEL_CASE_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])")


def essence(column: str) -> str:
    """The name's meaningful words, folded and run together. `nProcesso` and `N. do Processo` give `nprocesso`."""
    spaced = _CAMEL_CASE_JOINT.sub(" ", column[:LONGEST_NAME])
    return "".join(word for word in words(spaced) if word not in _FILLER)

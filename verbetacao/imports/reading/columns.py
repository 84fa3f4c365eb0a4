"""Which column holds what, from the words in its name."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from django.utils.translation import gettext_lazy as _

from ontology.text.folding import words
from ontology.text.secrecy import names_secrecy

FIELDS = {
    "ementa": _("Ementa"),
    "header": _("Header"),
    "source_id": _("Id at the source"),
    "tribunal": _("Court"),
    "orgao": _("Panel"),
    "relator": _("Rapporteur"),
    "processo": _("Process number"),
    "data": _("Date"),
    "url": _("Link to the full text"),
    "secret": _("Under judicial secrecy"),
}

# Words that say nothing about what a column holds: `ds_ementa`, `Nome do relator`, `txtEmenta`.
_FILLER = frozenset(
    "a o de do da dos das em of the ds desc descricao nm nome name txt tx str fl flag ind in is sg sigla e".split()
)
_NUMBER = "(?:numero|num|nr|nro|nu|no|n|number)"
_DECISION = "(?:acordao|decisao|julgado|documento|doc|document|decision|registro|jurisprudencia)"
_DATE = "(?:data|dt|dta|dat|date)"

# For each field, its names from the surest to the least sure, as the remaining words run together.
_NAMES = {
    "ementa": [
        f"(?:texto)?ementas?(?:texto|text|completa|original|html|integral|{_DECISION})?",
        f"(?:sumario|summary|resumo|headnote|abstract|syllabus)(?:texto|{_DECISION})?",
        "texto|text|enunciado|conteudo|content|body",
    ],
    "header": [
        "(?:lista)?verbetes?",
        "verbetacao",
        "descritor(?:es)?|descriptors?|keywords?|palavras?chaves?|(?:termos)?indexacao|indexadores|index(?:ing)?terms",
        "cabecalho|header|tags|labels|termos|tesauro|catchwords|subjects",
        "sumario",
    ],
    "source_id": [
        "(?:source)?id",
        f"(?:id|cd|cod|codigo){_DECISION}|{_DECISION}id|identificador|identifier",
        f"codigo|cod|{_NUMBER}(?:documento|doc)|uuid",
    ],
    "tribunal": ["tribunal|court|corte"],
    "orgao": ["orgao(?:julgador|julg)?(?:colegiado)?", "colegiado|camara|turma|panel|secao|seccao|chamber"],
    "relator": [
        "(?:ministro|min|desembargador|des|juiz|conselheiro|magistrado)?relatora?(?:processo|acordao)?|rapporteur",
        "magistrado|judge",
    ],
    "processo": [
        f"{_NUMBER}?(?:processo|proc|autos)(?:{_NUMBER}|cnj|unico|formatado)*|(?:case|process){_NUMBER}|{_NUMBER}(?:cnj|unico)|npu",
        f"{_NUMBER}|process",
    ],
    "data": [
        f"{_DATE}(?:julgamento|julg|sessao(?:julgamento)?|{_DECISION})|(?:julgamento|judgment|judgement|decision){_DATE}|julgado|julgamento",
        _DATE,
        f"{_DATE}(?:publicacao|publ|pub|registro|disponibilizacao)|(?:publicacao|publication){_DATE}|publicado",
    ],
    "url": [f"(?:url|link)(?:inteiroteor|integra|pdf|download|{_DECISION})?|(?:inteiroteor|integra)(?:url|link)"],
}
_PATTERNS = {field: [re.compile(name) for name in names] for field, names in _NAMES.items()}


def essence(column: str) -> str:
    """`Nº do Processo`, `nProcesso` and `N_PROCESSO` all give `nprocesso`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column[:80])
    return "".join(word for word in words(spaced) if word not in _FILLER)


@lru_cache(maxsize=4096)
def ranks(column: str) -> dict[str, int]:
    """The fields that the column might hold; lower is surer."""
    if names_secrecy(column):
        return {"secret": 0}
    name = essence(column)
    found = (
        (field, rank)
        for field, patterns in _PATTERNS.items()
        for rank, pattern in enumerate(patterns)
        if pattern.fullmatch(name)
    )
    return dict(reversed(list(found)))


def guess(columns: Iterable[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """Each field's column. `chosen` overrides the guess, and an empty choice leaves the field out."""
    columns = list(columns)
    mapping = {field: column for field, column in chosen.items() if column in columns}
    for field in FIELDS:
        free = [column for column in columns if field in ranks(column) and column not in mapping.values()]
        if free and field not in chosen:
            mapping[field] = min(free, key=lambda column: ranks(column)[field])
    return mapping


def header_score(columns: Sequence[str], chosen: Mapping[str, str]) -> int:
    mapping = guess(columns, chosen)
    return len(mapping) if "ementa" in mapping else 0


def seals_score(columns: Sequence[str], chosen: Mapping[str, str]) -> int:
    """For a file that only lists decisions to put under secrecy."""
    mapping = guess(columns, chosen)
    return len(mapping) if "secret" in mapping and mapping.keys() & {"source_id", "processo"} else 0

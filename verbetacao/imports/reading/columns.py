"""Which column holds what, from the words in its name."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from django.utils.translation import gettext_lazy as _

from ontology.text.secrecy import names_secrecy
from verbetacao.core.tables.column_names import essence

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

_NUMBER = "(?:numero|num|nr|nro|nu|no|n|number)"
_DECISION = "(?:acordao|decisao|julgado|documento|doc|document|decision|registro|jurisprudencia)"
_DATE = "(?:data|dt|dta|dat|date)"

# For each field, its names from the surest to the least sure, as patterns for a name's `essence`.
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
        f"{_NUMBER}?(?:processo|proc|autos)(?:{_NUMBER}|cnj|unico|formatado)*"
        f"|(?:case|process){_NUMBER}|{_NUMBER}(?:cnj|unico)|npu",
        f"{_NUMBER}|process",
    ],
    "data": [
        f"{_DATE}(?:julgamento|julg|sessao(?:julgamento)?|{_DECISION})"
        f"|(?:julgamento|judgment|judgement|decision){_DATE}|julgado|julgamento",
        _DATE,
        f"{_DATE}(?:publicacao|publ|pub|registro|disponibilizacao)|(?:publicacao|publication){_DATE}|publicado",
    ],
    "url": [f"(?:url|link)(?:inteiroteor|integra|pdf|download|{_DECISION})?|(?:inteiroteor|integra)(?:url|link)"],
}
_PATTERNS = {field: [re.compile(name) for name in names] for field, names in _NAMES.items()}


@lru_cache(maxsize=4096)
def possible_fields(column: str) -> dict[str, int]:
    """The fields that the column might hold, each with its name's rank in `_NAMES`. A lower rank is surer."""
    if names_secrecy(column):
        return {"secret": 0}
    name = essence(column)
    ranks: dict[str, int] = {}
    for field, patterns in _PATTERNS.items():
        for rank, pattern in enumerate(patterns):
            if pattern.fullmatch(name):
                ranks.setdefault(field, rank)
    return ranks


def guess(columns: Iterable[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """Each field's column. `chosen` overrides the guess, and an empty choice leaves the field out."""
    columns = list(columns)
    by_field = {field: column for field, column in chosen.items() if column in columns}
    for field in FIELDS:
        if field in chosen:
            continue
        taken = by_field.values()
        candidates = [column for column in columns if field in possible_fields(column) and column not in taken]
        if candidates:
            by_field[field] = min(candidates, key=lambda column: possible_fields(column)[field])
    return by_field


def header_score(columns: Sequence[str], chosen: Mapping[str, str], only_seals: bool) -> int:
    """How many fields these columns hold, or zero if they lack a needed one.

    A file that only lists decisions to put under secrecy needs no ementas, but it must say which decisions.
    """
    fields = guess(columns, chosen)
    if only_seals:
        names_decisions = "source_id" in fields or "processo" in fields
        has_needed_fields = "secret" in fields and names_decisions
    else:
        has_needed_fields = "ementa" in fields
    return len(fields) if has_needed_fields else 0

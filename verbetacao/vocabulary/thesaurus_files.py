"""Read a vocabulary: a plain list, a table with codes and broader terms, or SKOS."""

import re
from collections.abc import Sequence
from pathlib import Path

from django.utils.translation import gettext as _

from ontology.text.cleaning import clean, one_line
from ontology.thesaurus import skos
from ontology.thesaurus.skos import Descriptor
from verbetacao.core.errors import UserError
from verbetacao.core.tables import files
from verbetacao.core.tables.formats.delimited import DELIMITERS
from verbetacao.core.tables.opening import MB, too_large
from verbetacao.core.tables.rows import NoHeaderError
from verbetacao.imports.reading import values
from verbetacao.imports.reading.columns import essence

MAX_FILE = 200 * MB
_CODE = "(?:codigo|cod|code|id|notation|cd)"
_TERM = "(?:verbetes?|termos?|terms?|assuntos?|descritor(?:es)?|labels?|preflabel|rotulo|titulo|item)"
_COLUMNS = {
    "broader": re.compile(f"{_CODE}?{_TERM}?(?:pai|parent|superior|broader|generico|geral){_TERM}?{_CODE}?|tg|bt"),
    "code": re.compile(f"{_CODE}{_TERM}?|{_TERM}{_CODE}"),
    "label": re.compile(_TERM),
    "synonyms": re.compile("sinonimos?|synonyms?|altlabels?|usadopara|up"),
    "note": re.compile("notas?(?:escopo|explicativa)?|(?:scope)?notes?|definicao|glossario"),
}


def _mapping(names: Sequence[str]) -> dict[str, str]:
    # `nome` and `descricao` have no essence, and are the label where nothing is better named.
    plain = [name for name in names if name.strip().lower()[:4] in ("nome", "name", "desc") and not essence(name)]
    found = {"label": plain[0]} if plain else {}
    return found | {
        field: name
        for name in reversed(names)
        for field, pattern in _COLUMNS.items()
        if pattern.fullmatch(essence(name))
    }


def _score(names: Sequence[str]) -> int:
    return len(mapping) if "label" in (mapping := _mapping(names)) else 0


def read(path: Path) -> list[Descriptor]:
    if not path.is_file():
        raise UserError(_("There is no file at %s.") % path)
    if path.stat().st_size > MAX_FILE:
        raise too_large(MAX_FILE)
    content = path.read_bytes()
    if syntax := skos.skos_format(content[:4096]):
        try:
            return skos.read_skos(content, syntax)
        except ValueError as error:
            raise UserError(_("The file is not valid SKOS: %s") % error) from error
    try:
        return _table(path)
    except NoHeaderError as error:
        lines = [line for line in files.as_lines(path) if line]
        # A separator in nearly every line means columns, and to guess the verbete's would import the wrong one.
        if any(sum(mark in line for line in lines) > max(0.9 * len(lines), 1) for mark in DELIMITERS):
            raise UserError(_("No column looks like the verbete (found: %s). Name it “verbete”.") % error) from error
        return [Descriptor(one_line(line)) for line in lines]


def _table(path: Path) -> list[Descriptor]:
    descriptors = []
    for row in files.read(path, _score):
        if row.problem:
            raise UserError(_("Line %(line)d: %(problem)s") % {"line": row.line, "problem": row.problem})
        cells = {field: row.cells[name] for field, name in _mapping(list(row.cells)).items()}
        label = one_line(values.text(cells.get("label")))
        code = values.identifier(cells.get("code"))
        broader, synonyms = (
            list(filter(None, map(values.identifier, re.split(r"[;|\n]", values.text(cells.get(name))))))
            for name in ("broader", "synonyms")
        )
        descriptors.append(
            Descriptor(
                label, code or label, [code] if code else [], broader, synonyms, clean(values.text(cells.get("note")))
            )
        )
    return descriptors

import ast
import io
import re
from pathlib import Path

import pytest
from babel.messages.extract import extract
from babel.messages.pofile import read_po
from django.core.management import call_command
from django.utils.translation.template import templatize

import verbetacao

PACKAGE = Path(verbetacao.__file__).parent
TEMPLATES = PACKAGE.parent / "templates"
STATIC = PACKAGE.parent / "static"
LONGEST_LINE = 120
KEYWORDS = dict.fromkeys(["_", "gettext", "gettext_lazy", "gettext_noop"]) | {"ngettext": (1, 2)}


def messages_in(python_source):
    found = extract("python", io.BytesIO(python_source.encode()), KEYWORDS)
    return {message for _line, message, _comments, _context in found}


def as_python(template_source):
    """A template's messages as calls to gettext, without the indentation that Python would refuse."""
    return re.sub(r"(?m)^\s+", "", templatize(template_source))


def is_translated(message, catalog):
    return message in catalog and not catalog[message].fuzzy and bool(catalog[message].string)


def test_every_message_has_a_portuguese_translation():
    with (PACKAGE / "locale/pt_BR/LC_MESSAGES/django.po").open("rb") as file:
        catalog = read_po(file)
    messages = set()
    for path in PACKAGE.rglob("*.py"):
        messages |= messages_in(path.read_text())
    for path in TEMPLATES.rglob("*.html"):
        messages |= messages_in(as_python(path.read_text()))
    assert len(messages) > 300
    assert [message for message in messages if not is_translated(message, catalog)] == []


def test_no_template_script_or_style_sheet_has_a_long_line():
    """Their formatters leave alone a line that they cannot break, such as a long message or comment."""
    paths = [*TEMPLATES.rglob("*.html"), *STATIC.glob("js/**/*.js"), *STATIC.glob("css/**/*.css")]
    long_lines = [
        f"{path}:{number}"
        for path in paths
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if len(line) > LONGEST_LINE
    ]
    assert long_lines == []


@pytest.mark.django_db
def test_the_migrations_match_the_models():
    out = io.StringIO()
    call_command("makemigrations", check=True, dry_run=True, stdout=out)
    assert "No changes" in out.getvalue()


def test_no_assignment_packs_several_values_into_one_line():
    sources = [
        path for name in ("verbetacao", "classifier", "ontology") for path in (PACKAGE.parent / name).rglob("*.py")
    ]
    packed = [
        f"{path}:{node.lineno}"
        for path in sources
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Tuple) and isinstance(node.value, ast.Tuple)
    ]
    assert packed == []

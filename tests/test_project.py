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
KEYWORDS = dict.fromkeys(["_", "gettext", "gettext_lazy", "gettext_noop"]) | {"ngettext": (1, 2)}


def test_every_message_has_a_portuguese_translation():
    with (PACKAGE / "locale/pt_BR/LC_MESSAGES/django.po").open("rb") as file:
        catalog = read_po(file)
    sources = [path.read_text() for path in PACKAGE.rglob("*.py")]
    sources += [re.sub(r"(?m)^\s+", "", templatize(path.read_text())) for path in TEMPLATES.rglob("*.html")]
    used = {
        message for source in sources for _, message, *_ in extract("python", io.BytesIO(source.encode()), KEYWORDS)
    }
    assert len(used) > 300
    assert [each for each in used if each not in catalog or catalog[each].fuzzy or not catalog[each].string] == []


@pytest.mark.django_db
def test_the_migrations_match_the_models():
    out = io.StringIO()
    call_command("makemigrations", check=True, dry_run=True, stdout=out)
    assert "No changes" in out.getvalue()

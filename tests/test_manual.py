"""The manual's examples are run as they are written.

In a `console` block each `$` line is a command and the lines under it are its output. `cat` of a file that does not
exist yet writes it. A `pycon` block is a doctest. A `sh` block needs servers or downloads, so its options
are only parsed.
"""

import doctest
import io
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

import pytest
from django.core.management import call_command, get_commands, load_command_class
from django.test import Client

from verbetacao.accounts.tokens import create_token

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SITE = "http://127.0.0.1:8000"
# What differs from one run or machine to the next: uuids, secrets, ids that count up, scores and seconds.
VARYING = re.compile(
    r'[0-9a-f]{8}-[0-9a-f-]{27}|(?<=Model )\d+|(?<=jobs/)\d+|(?<="model": )\d+|(?<="cursor": )\d+|\d\.\d+'
)


@dataclass
class Example:
    words: list[str]
    output: str


def blocks(document, language):
    return re.findall(rf"^```{language}\n(.*?)^```", document.read_text(), re.DOTALL | re.MULTILINE)


def with_blocks(language):
    return pytest.mark.parametrize(
        "document", [document for document in PAGES if blocks(document, language)], ids=lambda document: document.name
    )


def examples(document):
    for block in blocks(document, "console"):
        for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, _newline, output = example.partition("\n")
            yield Example(shlex.split(command, comments=True), output)


def run_command(name, *arguments):
    printed = io.StringIO()
    call_command(name, *arguments, stdout=printed, stderr=printed)
    return printed.getvalue()


def request(words):
    client = Client(headers={"authorization": f"Bearer {create_token('manual', 'write')}", "host": "127.0.0.1:8000"})
    [path] = [word.removeprefix(SITE) for word in words if word.startswith(SITE)]
    if "--json" in words:
        return client.post(path, words[words.index("--json") + 1], "application/json").content.decode()
    return client.get(path).content.decode()


def output_of(example):
    match example.words:
        case ["./run", *command]:
            return run_command(*command)
        case ["curl", *words]:
            return request(words)
        case ["cat", name]:
            if not Path(name).exists():
                Path(name).write_text(example.output)
            return Path(name).read_text("utf-8-sig")
    raise AssertionError(f"The test cannot run {example.words}.")


def comparable(text):
    """JSON is compared whatever its layout, and other text whatever its spaces."""
    if text.startswith("{"):
        text = re.sub(r'("(?:[^"\\]|\\.)*")|\s+', lambda found: found[1] or "", text).replace('":', '": ')
    return " ".join(VARYING.sub("#", text).split())


@with_blocks("console")
def test_commands_print_what_the_manual_shows(document, db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("verbetacao").symlink_to(ROOT / "verbetacao")
    for example in examples(document):
        printed = output_of(example)
        # An ellipsis stands for anything.
        pattern = ".*".join(re.escape(piece.strip()) for piece in comparable(example.output).split("…"))
        assert re.fullmatch(pattern, comparable(printed)), f"{shlex.join(example.words)} printed:\n{printed}"


@with_blocks("pycon")
def test_python_examples_give_what_the_manual_shows(document):
    session = doctest.DocTestParser().get_doctest("\n".join(blocks(document, "pycon")), {}, document.name, None, 0)
    results = doctest.DocTestRunner().run(session)
    assert results.attempted and not results.failed


@with_blocks("sh")
def test_commands_that_cannot_be_run_here_have_the_options_that_the_manual_gives(document):
    lines = "\n".join(blocks(document, "sh")).replace("\\\n", "").splitlines()
    for line in lines:
        if line.startswith(("./run ", "verbetacao ")) and not line.startswith("./run test"):
            _program, name, *arguments = shlex.split(line, comments=True)
            command = load_command_class(get_commands()[name], name)
            command.create_parser("verbetacao", name).parse_args(arguments)


@pytest.mark.parametrize("document", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda document: document.name)
def test_every_link_leads_to_a_file_and_a_heading(document):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]+))?\)", document.read_text()):
        target = document.parent / name if name else document
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_file_that_the_architecture_names_exists():
    paths = re.findall(r"`([\w./-]+/[\w./-]*)`", (ROOT / "docs/architecture.md").read_text())
    assert len(paths) > 30
    assert [path for path in paths if not (ROOT / path).exists() and not (ROOT / "verbetacao" / path).exists()] == []

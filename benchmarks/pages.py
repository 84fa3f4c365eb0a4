"""Time every page, endpoint and command on a synthetic archive of a given size, with 25,000 verbetes.

    python -m benchmarks.pages CORPUS SIZE [--home FOLDER]

A tenth of the decisions await review, and a fiftieth are secret.
With --home, the site is kept, and a second run only times its pages.
"""

import argparse
import json
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.corpus import VARIANTS_OF_A_LABEL, Corpus, Row, enlarged, percentiles, report, seconds, write
from ontology.text.folding import label_key
from tests.editors import Editor
from tests.processes import Site

ROUNDS = 40
VERBETES = 25_000
PAGES = """
    / /review/ /review/pasted/ /dashboard/ /password/ /acordaos/ /acordaos/?q=recurso
    /acordaos/?q=%22responsabilidade+civil%22 /acordaos/?q=usucapiao+posse /acordaos/?page=100
    /acordaos/?status=pending /acordaos/?status=secret /acordaos/?category=1 /acordaos/?category=2
    /acordaos/?verbete=recurso /acordaos/{uuid}/ /acordaos/{uuid}/history/ /acordaos/{uuid}/edit/
    /review/calls/complete/?q=respnsabilidade /vocabulary/verbetes/ /vocabulary/verbetes/?q=prazo
    /vocabulary/verbetes/1/ /vocabulary/duplicates/ /vocabulary/edits/ /vocabulary/statistics/ /categories/tree/
    /categories/tree/1/ /categories/map/ /categories/build/ /categories/words/ /categories/versions/
    /categories/compare/ /admin/import/ /admin/models/ /admin/models/1/ /admin/experiments/ /admin/jobs/
    /admin/jobs/1/ /admin/users/ /admin/tokens/ /admin/preferences/ /admin/held/ /admin/seals/ /acordaos/exported/
    /health /api/docs/ /api/v1/schema/ /api/v1/acordaos/ /api/v1/acordaos/?q=recurso /api/v1/acordaos/{uuid}/
    /api/v1/changes/ /api/v1/verbetes/ /api/v1/hierarchy/
""".split()
DOWNLOADS = ("/api/v1/hierarchy.ttl", "/acordaos/export.csv?q=usucapiao+posse")
QUEUES = ("newest", "uncertain", "doubtful", "lapsed", "newest&category=1", "search&q=recurso")


def time_command(site: Site, *arguments: object) -> None:
    started = time.perf_counter()
    process = site.start(*arguments)
    watched = psutil.Process(process.pid)
    peak_bytes = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak_bytes = max(peak_bytes, python_memory(watched))
        time.sleep(0.05)
    taken = time.perf_counter() - started
    name = " ".join(str(argument) for argument in arguments if not isinstance(argument, Path))
    report("command", command=name, seconds=taken, mb=peak_bytes // 2**20, status=process.returncode)


def python_memory(command: psutil.Process) -> int:
    """Of a command and the Python processes that it started, which leaves out PostgreSQL."""
    helpers = [child for child in command.children() if child.name().startswith("python")]
    return sum(process.memory_info().rss for process in [command, *helpers])


def synthetic_rows(corpus: Corpus, size: int) -> Iterator[Row]:
    for number, row in enumerate(enlarged(corpus.train, size, novelty=0.025)):
        row["processo"] = str(10**6 + number)
        row["sigilo"] = number % 50 == 1
        if number % 10 == 0:
            row["verbetes"] = []
        yield row


def fill_site(site: Site, corpus: Corpus, size: int, work: Path) -> None:
    rows = list(synthetic_rows(corpus, size))
    # A small archive cannot use so many verbetes, so the rest come as a vocabulary.
    used = {label_key(label) for row in rows for label in row["verbetes"]}
    missing = max(VERBETES - len(used), 1)
    unused = (f"{label} {number}" for number in count(VARIANTS_OF_A_LABEL) for label in corpus.labels.values())
    (work / "verbetes.txt").write_text("\n".join(islice(unused, missing)))
    time_command(site, "create_token", "with a new database")
    time_command(site, "--help")
    time_command(site, "import_acordaos", write(work / "archive.jsonl.gz", rows))
    time_command(site, "import_verbetes", work / "verbetes.txt")
    time_command(site, "train")
    time_command(site, "suggest", write(work / "new.jsonl.gz", corpus.test[:1000]), "--output", work / "out.jsonl")
    time_command(site, "build_hierarchy", "--publish")
    time_command(site, "build_hierarchy", "--categories", "24")
    time_command(site, "export_acordaos", "--all", "--output", work / "all.csv")
    time_command(site, "export_verbetes", "--output", work / "verbetes.ttl")
    time_command(site, "backup", work / "site.tar")
    with Site(work / "restored") as other:
        time_command(other, "restore", work / "site.tar")
    verbetes = site.python("from verbetacao.corpus.verbetes.models import Verbete; print(Verbete.objects.count())")
    report("site", verbetes=int(verbetes))


class Rounds:
    """One editor's requests, and the seconds that each kind took."""

    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.times: dict[str, list[float]] = defaultdict(list)
        self.public = json.loads(editor.request("/api/v1/acordaos/"))["results"]

    def timed(self, name: str, request: Callable[..., object], /, *arguments: object, **fields: object) -> None:
        self.times[name].append(seconds(partial(request, *arguments, **fields)))

    def read_everything(self) -> None:
        editor = self.editor
        for page in PAGES:
            self.timed(page, editor.request, page.format(uuid=self.public[0]["uuid"]))
        for queue in QUEUES:
            self.timed(f"queue={queue}", editor.call, "move", place=editor.place | {"query": f"queue={queue}"})
        texts = {"texts": [{"ementa": "Prescrição da acção de despejo."}]}
        self.timed("suggestions", editor.request, "/api/v1/suggestions/", texts)

    def change_decisions(self, number: int) -> None:
        editor = self.editor
        new = {"id": f"new-{time.time_ns()}", "ementa": f"Caso {number} sobre a guarda de um menor, por ora."}
        self.timed("send", editor.request, "/api/v1/acordaos/", {"acordaos": [new]})
        seal = {"id": self.public[number + 1]["id"], "segredo_justica": True}
        self.timed("seal", editor.request, "/api/v1/acordaos/", {"acordaos": [seal]})
        if card := editor.next():
            self.timed("approve", editor.approve, card)

    def merge_verbetes(self) -> None:
        page = self.editor.request("/vocabulary/duplicates/").decode()
        if merge_path := re.search(r"/vocabulary/duplicates/\d+/\d+/", page):
            self.timed("merge", self.editor.submit, merge_path[0])

    def rename_category(self, number: int) -> None:
        page = self.editor.request("/categories/tree/1/").decode()
        seen = re.findall(r'name="seen" value="(\d+)"', page)[0]
        form = {"action": "rename", "category": 1, "name": f"Categoria {number}", "seen": seen}
        self.timed("rename a category", self.editor.submit, "/categories/edit/", **form)


def time_pages(site: Site) -> None:
    """Every round also changes things, so that no cache stays warmer than it would in use."""
    site.up()
    (editor,) = Editor.several(site, 1)
    time.sleep(5)
    rounds = Rounds(editor)
    for number in range(ROUNDS):
        rounds.read_everything()
        rounds.change_decisions(number)
        rounds.merge_verbetes()
        rounds.rename_category(number)
    for page in DOWNLOADS:
        rounds.timed(page, editor.request, page)
    for name, taken in rounds.times.items():
        report("page", page=name, first_ms=round(1000 * taken[0]), **percentiles(taken))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("size", type=int)
    parser.add_argument("--home", type=Path)
    asked = parser.parse_args()
    with TemporaryDirectory() as folder, Site(asked.home or Path(folder) / "site") as site:
        if not (site.home / "files" / "models").exists():
            fill_site(site, Corpus.read(asked.corpus), asked.size, Path(folder))
        time_pages(site)

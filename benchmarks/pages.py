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
from collections.abc import Callable
from functools import partial
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.corpus import Corpus, enlarged, percentiles, report, seconds, write
from ontology.text.folding import label_key
from tests.editors import Editor
from tests.processes import Site

ROUNDS = 40
VERBETES = 25_000
PAGES = """
    / /review/ /review/pasted/ /dashboard/ /password/
    /acordaos/ /acordaos/?q=recurso /acordaos/?q=%22responsabilidade+civil%22 /acordaos/?q=usucapiao+posse /acordaos/?page=100
    /acordaos/?status=pending /acordaos/?status=secret /acordaos/?category=1 /acordaos/?category=2 /acordaos/?verbete=recurso
    /acordaos/{uuid}/ /acordaos/{uuid}/history/ /acordaos/{uuid}/edit/ /review/calls/complete/?q=respnsabilidade
    /vocabulary/verbetes/ /vocabulary/verbetes/?q=prazo /vocabulary/verbetes/1/ /vocabulary/duplicates/ /vocabulary/edits/
    /vocabulary/statistics/ /categories/tree/ /categories/tree/1/ /categories/map/ /categories/build/ /categories/words/
    /categories/versions/ /categories/compare/ /admin/import/ /admin/models/ /admin/models/1/ /admin/experiments/ /admin/jobs/
    /admin/jobs/1/ /admin/users/ /admin/tokens/ /admin/preferences/ /admin/held/ /admin/seals/
    /acordaos/exported/ /health /api/docs/ /api/v1/schema/ /api/v1/acordaos/
    /api/v1/acordaos/?q=recurso /api/v1/acordaos/{uuid}/ /api/v1/changes/ /api/v1/verbetes/ /api/v1/hierarchy/
""".split()
DOWNLOADS = ("/api/v1/hierarchy.ttl", "/acordaos/export.csv?q=usucapiao+posse")
QUEUES = ("newest", "uncertain", "doubtful", "lapsed", "newest&category=1", "search&q=recurso")


def command(site: Site, *arguments: object) -> None:
    """Its memory is that of its Python processes together."""
    started = time.perf_counter()
    process = site.start(*arguments)
    peak = 0
    watched = psutil.Process(process.pid)
    while process.poll() is None:
        try:
            family = [watched, *(each for each in watched.children() if each.name().startswith("python"))]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        except psutil.Error:
            pass
        time.sleep(0.05)
    name = " ".join(str(each) for each in arguments if not isinstance(each, Path))
    report("command", command=name, seconds=time.perf_counter() - started, mb=peak >> 20, status=process.returncode)


def fill(site: Site, corpus: Corpus, size: int, work: Path) -> None:
    rows = [
        row
        | {"processo": str(10**6 + number), "sigilo": number % 50 == 1}
        | ({"verbetes": []} if number % 10 == 0 else {})
        for number, row in enumerate(enlarged(corpus.train, size, novelty=0.025))
    ]
    # A small archive cannot use so many verbetes, so the rest come as a vocabulary.
    used = {label_key(label) for row in rows for label in row["verbetes"]}
    more = (f"{label} {number}" for number in count(60) for label in corpus.labels.values())
    (work / "verbetes.txt").write_text("\n".join(islice(more, max(VERBETES - len(used), 1))))
    command(site, "create_token", "with a new database")
    command(site, "--help")
    command(site, "import_acordaos", write(work / "archive.jsonl.gz", rows))
    command(site, "import_verbetes", work / "verbetes.txt")
    command(site, "train")
    command(site, "suggest", write(work / "new.jsonl.gz", corpus.test[:1000]), "--output", work / "out.jsonl")
    command(site, "build_hierarchy", "--publish")
    command(site, "build_hierarchy", "--categories", "24")
    command(site, "export_acordaos", "--all", "--output", work / "all.csv")
    command(site, "export_verbetes", "--output", work / "verbetes.ttl")
    command(site, "backup", work / "site.tar")
    with Site(work / "restored") as other:
        command(other, "restore", work / "site.tar")
    report(
        "site",
        verbetes=int(site.python("from verbetacao.corpus.models import Verbete; print(Verbete.objects.count())")),
    )


def time_pages(site: Site) -> None:
    """Every round has an approval, a merge and an edit to the hierarchy, so no cache stays warmer than it would in use."""
    site.up()
    (editor,) = Editor.several(site, 1)
    time.sleep(5)
    times: dict[str, list[float]] = defaultdict(list)

    def timed(name: str, request: Callable[[], object]) -> None:
        times[name].append(seconds(request))

    public = json.loads(editor.request("/api/v1/acordaos/"))["results"]
    uuid = public[0]["uuid"]
    text = {"texts": [{"ementa": "Prescrição da acção de despejo."}]}
    for number in range(ROUNDS):
        for page in PAGES:
            timed(page, partial(editor.request, page.format(uuid=uuid)))
        for queue in QUEUES:
            timed(f"queue={queue}", partial(editor.call, "move", place=editor.place | {"query": f"queue={queue}"}))
        timed("suggestions", partial(editor.request, "/api/v1/suggestions/", text))
        newcomer = {"id": f"new-{time.time_ns()}", "ementa": f"Caso {number} sobre a guarda de um menor, por ora."}
        timed("send", partial(editor.request, "/api/v1/acordaos/", {"acordaos": [newcomer]}))
        sealing = {"id": public[number + 1]["id"], "segredo_justica": True}
        timed("seal", partial(editor.request, "/api/v1/acordaos/", {"acordaos": [sealing]}))
        if card := editor.next():
            timed("approve", partial(editor.approve, card))
        if pair := re.search(r"/vocabulary/duplicates/\d+/\d+/", editor.request("/vocabulary/duplicates/").decode()):
            timed("merge", partial(editor.submit, pair[0]))
        seen = re.findall(r'name="seen" value="(\d+)"', editor.request("/categories/tree/1/").decode())[0]
        renaming = {"action": "rename", "category": 1, "name": f"Categoria {number}", "seen": seen}
        timed("rename a category", partial(editor.submit, "/categories/edit/", **renaming))
    for page in DOWNLOADS:
        timed(page, partial(editor.request, page))
    for name, taken in times.items():
        report("page", page=name, first_ms=round(1000 * taken[0]), **percentiles(taken))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("size", type=int)
    parser.add_argument("--home", type=Path)
    asked = parser.parse_args()
    with TemporaryDirectory() as folder, Site(asked.home or Path(folder) / "site") as made:
        if not (made.home / "files" / "models").exists():
            fill(made, Corpus.read(asked.corpus), asked.size, Path(folder))
        time_pages(made)

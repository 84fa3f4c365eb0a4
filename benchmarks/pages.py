"""Time every page, endpoint and command on a synthetic archive of a given size.

    python -m benchmarks.pages CORPUS SIZE [--home FOLDER]

A tenth of the decisions await review. With --home, the site is kept, and a second run only times its pages.
"""

import argparse
import json
import os
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import Corpus, enlarged, percentiles, report, seconds, write
from tests.editors import Editor
from tests.processes import Site

REPEATS = 20
PAGES = """
    / /review/ /dashboard/ /acordaos/ /acordaos/?q=recurso /acordaos/?q=%22responsabilidade+civil%22 /acordaos/?q=usucapiao+posse
    /acordaos/?status=pending /acordaos/?status=secret /acordaos/?category=1 /acordaos/?category=20 /acordaos/?verbete=recurso
    /acordaos/{uuid}/ /acordaos/{uuid}/history/ /acordaos/{uuid}/edit/ /review/calls/complete/?q=respnsabilidade
    /vocabulary/verbetes/ /vocabulary/verbetes/?q=prazo /vocabulary/verbetes/1/ /vocabulary/duplicates/ /vocabulary/edits/
    /vocabulary/statistics/ /categories/tree/ /categories/tree/1/ /categories/map/ /categories/build/ /categories/words/
    /categories/versions/ /categories/compare/ /admin/import/ /admin/models/ /admin/models/1/ /admin/experiments/ /admin/jobs/
    /admin/users/ /admin/tokens/ /health /api/v1/acordaos/ /api/v1/acordaos/?q=recurso /api/v1/changes/ /api/v1/verbetes/
    /api/v1/hierarchy/
""".split()
QUEUES = (
    "queue=newest",
    "queue=uncertain",
    "queue=doubtful",
    "queue=lapsed",
    "queue=newest&category=1",
    "queue=search&q=recurso",
)


def command(site: Site, *arguments: object) -> None:
    started, process = time.perf_counter(), site.start(*arguments)
    _, status, usage = os.wait4(process.pid, 0)
    report(
        "command",
        command=arguments[0],
        seconds=time.perf_counter() - started,
        peak_mb=usage.ru_maxrss // 1024,
        status=status,
    )


def fill(site: Site, corpus: Corpus, size: int, work: Path) -> None:
    rows = (
        row | {"verbetes": []} if number % 10 == 0 else row for number, row in enumerate(enlarged(corpus.train, size))
    )
    site.run("create_token", "made with the database")
    command(site, "--help")
    command(site, "import_acordaos", write(work / "archive.jsonl.gz", rows))
    command(site, "train")
    command(site, "build_hierarchy", "--publish")
    command(site, "build_hierarchy", "--categories", "24")
    command(site, "export_acordaos", "--all", "--output", work / "all.csv")
    command(site, "backup", work / "site.tar")


def time_pages(site: Site) -> None:
    site.up()
    (editor,) = Editor.several(site, 1)
    time.sleep(3)
    uuid = json.loads(editor.request("/api/v1/acordaos/?page_size=1"))["results"][0]["uuid"]
    work = {page: partial(editor.request, page.format(uuid=uuid)) for page in PAGES}
    work |= {query: partial(editor.call, "move", place=editor.place | {"query": query}) for query in QUEUES}
    work["suggestions"] = partial(
        editor.request, "/api/v1/suggestions/", {"texts": [{"ementa": "Prescrição da acção de despejo."}]}
    )
    for name, request in work.items():
        first = seconds(request)
        report(
            "page",
            page=name,
            first_ms=round(1000 * first),
            **percentiles([seconds(request) for _ in range(REPEATS if first < 1 else 3)]),
        )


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

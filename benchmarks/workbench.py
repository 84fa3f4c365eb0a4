"""The editor's screen under the load of real work, and import and export, on a corpus folder.

    python -m benchmarks.workbench CORPUS

The training part is imported as approved and the test part for review. `label_studio_peer.py` measures the peer.
"""

import random
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

from benchmarks.corpus import Corpus, percentiles, report, seconds, without_headers, write
from tests.editors import Editor
from tests.processes import Site

SEARCHES = (
    "responsabilidade civil",
    '"responsabilidade civil"',
    "recurso",
    "contrato de arrendamento",
    "usucapião posse",
    "artigo 664",
)
# The least and the most that each of the twenty editors looks at a decision: several times quicker than people.
THINKING_SECONDS = (1, 3)
# From the key press to the frame after the next decision is in the page.
TIME_ENTER_KEY = """() => new Promise((done) => {
    const start = performance.now();
    const finish = () => done(performance.now() - start);
    const observer = new MutationObserver(() => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(finish));
    });
    observer.observe(document.querySelector("#title"), { childList: true });
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
})"""


def time_approving(editor: Editor) -> None:
    card = editor.next()
    approving = []
    reranking = []
    for _ in range(200):
        ids = [suggestion["id"] for suggestion in card["suggestions"]]
        rerank = partial(editor.call, "rerank", uuid=card["uuid"], accepted=ids[:1], rejected=ids[1:2])
        reranking.append(seconds(rerank))
        started = time.perf_counter()
        card = editor.approve(card)
        approving.append(time.perf_counter() - started)
    report("approve and next", **percentiles(approving))
    report("re-rank", **percentiles(reranking))


def time_queries(name: str, editor: Editor, path: str, queries: Iterable[str]) -> None:
    times = [seconds(partial(editor.request, f"{path}?{urlencode({'q': query})}")) for query in queries]
    report(name, **percentiles(times))


def as_typed(labels: list[str]) -> Iterator[str]:
    """For each of some labels: two beginnings, one with a letter left out, and the whole."""
    for label in random.Random(0).sample(labels, 60):
        yield from (label[:2], label[:5], label[:4] + label[5:12], label)


def time_in_browser(site: Site, editor: Editor) -> None:
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        context = browser.new_context(bypass_csp=True)
        session_cookie = editor.cookie.split(";")[0]
        name, value = session_cookie.split("=")
        context.add_cookies([{"name": name, "value": value, "url": site.address}])
        page = context.new_page()
        page.goto(f"{site.address}/review/")
        page.wait_for_selector(".choice")
        times = []
        for _ in range(40):
            page.wait_for_timeout(350)
            times.append(page.evaluate(TIME_ENTER_KEY) / 1000)
    report("key press to next decision", **percentiles(times))


def time_many_editors_during_training(site: Site, editors: list[Editor]) -> None:
    training = site.start("train")
    times = []
    handed_out = []

    def work(editor: Editor) -> None:
        editor.web.close()
        time.sleep(random.uniform(0, 2))
        card = editor.next()
        while training.poll() is None:
            handed_out.append(card["uuid"])
            time.sleep(random.uniform(*THINKING_SECONDS))
            editor.web.close()  # the server drops an idle connection, and a browser would open another
            started = time.perf_counter()
            card = editor.approve(card)
            times.append(time.perf_counter() - started)

    with ThreadPoolExecutor(len(editors)) as pool:
        list(pool.map(work, editors))
    report(
        "twenty editors during a training",
        approvals=len(times),
        handed_out_twice=len(handed_out) - len(set(handed_out)),
        **percentiles(times),
    )


def main(corpus: Corpus, work: Path) -> None:
    pending = without_headers(corpus.test)
    archive = write(work / "archive.jsonl.gz", corpus.train + pending)
    with Site(work / "site") as site:
        site.run("create_token", "made with the database")
        importing = seconds(partial(site.run, "import_acordaos", archive))
        report("import", decisions=len(corpus.train) + len(pending), seconds=importing)
        site.run("train")
        site.run("build_hierarchy", "--publish")
        for kind in ("csv", "jsonl", "xlsx"):
            exporting = seconds(partial(site.run, "export_acordaos", "--all", "--output", work / f"all.{kind}"))
            report("export", kind=kind, seconds=exporting)
        site.up()
        editors = Editor.several(site, 20)
        time.sleep(3)
        time_approving(editors[0])
        time_queries("autocomplete", editors[0], "/review/calls/complete/", as_typed(list(corpus.labels.values())))
        time_queries("search page", editors[0], "/acordaos/", SEARCHES * 10)
        time_in_browser(site, editors[0])
        time_many_editors_during_training(site, editors)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Corpus.read(Path(sys.argv[1])), Path(folder))

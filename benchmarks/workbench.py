"""The editor's screen under the load of real work, and import and export, on a corpus folder.

    python -m benchmarks.workbench CORPUS

The training part is imported as approved and the test part for review. `label_studio_peer.py` measures the peer.
"""

import random
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright

from benchmarks.corpus import Corpus, percentiles, report, seconds, write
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
THINKING = (1, 3)  # seconds that each of the twenty editors looks at a decision: several times quicker than people
# From the key press to the frame after the next decision is in the page.
PRESS = """() => new Promise((done) => {
    const start = performance.now();
    new MutationObserver((_, watcher) => { watcher.disconnect(); requestAnimationFrame(() => setTimeout(() => done(performance.now() - start))); })
        .observe(document.querySelector("#title"), { childList: true });
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
})"""


def alone(editor: Editor, labels: list[str]) -> None:
    card = editor.next()
    approving = []
    reranking = []
    for _ in range(200):
        ids = [each["id"] for each in card["suggestions"]]
        reranking.append(
            seconds(
                partial(editor.call, "rerank", uuid=card["uuid"], accepted=ids[:1], rejected=ids[1:2], header=ids[:1])
            )
        )
        started = time.perf_counter()
        card = editor.approve(card)
        approving.append(time.perf_counter() - started)
    report("approve and next", **percentiles(approving))
    report("re-rank", **percentiles(reranking))
    typed = [
        text
        for label in random.Random(0).sample(labels, 60)
        for text in (label[:2], label[:5], label[:4] + label[5:12], label)
    ]
    report(
        "autocomplete",
        **percentiles(
            [seconds(partial(editor.request, f"/review/calls/complete/?{urlencode({'q': text})}")) for text in typed]
        ),
    )
    report(
        "search page",
        **percentiles(
            [seconds(partial(editor.request, f"/acordaos/?{urlencode({'q': text})}")) for text in SEARCHES * 10]
        ),
    )


def in_browser(site: Site, editor: Editor) -> None:
    with sync_playwright() as playwright:
        context = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        ).new_context(bypass_csp=True)
        name, value = editor.cookie.split(";")[0].split("=")
        context.add_cookies([{"name": name, "value": value, "url": site.address}])
        page = context.new_page()
        page.goto(f"{site.address}/review/")
        page.wait_for_selector(".choice")
        times = []
        for _ in range(40):
            page.wait_for_timeout(350)
            times.append(page.evaluate(PRESS) / 1000)
    report("key press to next decision", **percentiles(times))


def together(site: Site, editors: list[Editor]) -> None:
    training = site.start("train")
    times = []
    handed = []

    def work(editor: Editor) -> None:
        editor.web.close()
        time.sleep(random.uniform(0, 2))
        card = editor.next()
        while training.poll() is None:
            handed.append(card["uuid"])
            time.sleep(random.uniform(*THINKING))
            editor.web.close()  # the server drops an idle connection, and a browser would open another
            started = time.perf_counter()
            card = editor.approve(card)
            times.append(time.perf_counter() - started)

    with ThreadPoolExecutor(len(editors)) as pool:
        list(pool.map(work, editors))
    report(
        "twenty editors during a training",
        approvals=len(times),
        handed_out_twice=len(handed) - len(set(handed)),
        **percentiles(times),
    )


def main(corpus: Corpus, work: Path) -> None:
    pending = [{name: value for name, value in row.items() if name != "verbetes"} for row in corpus.test]
    archive = write(work / "archive.jsonl.gz", corpus.train + pending)
    with Site(work / "site") as site:
        site.run("create_token", "made with the database")
        report(
            "import",
            decisions=len(corpus.train + pending),
            seconds=seconds(partial(site.run, "import_acordaos", archive)),
        )
        site.run("train")
        site.run("build_hierarchy", "--publish")
        for kind in ("csv", "jsonl", "xlsx"):
            report(
                "export",
                kind=kind,
                seconds=seconds(partial(site.run, "export_acordaos", "--all", "--output", work / f"all.{kind}")),
            )
        site.up()
        editors = Editor.several(site, 20)
        time.sleep(3)
        alone(editors[0], list(corpus.labels.values()))
        in_browser(site, editors[0])
        together(site, editors)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Corpus.read(Path(sys.argv[1])), Path(folder))

"""Kill parts of a working site, and check that nothing acknowledged was lost and nothing was done twice."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Event

import psutil
import psycopg

from ontology.text.folding import label_key
from tests.editors import Editor
from tests.processes import write_rows
from verbetacao.core.home import site_id
from verbetacao.local.processes import wait_until

PARTS = ("service-worker", "service-trainer", "redis", "postgres", "service-web", "up")


class Trial:
    def __init__(self, site, rows, editors=3, pause=0.2):
        """The site is running, trained, and has decisions to review. `rows` are imported during each fault."""
        self.site = site
        self.rows = rows
        self.pause = pause
        self.imports = 0
        self.editors = Editor.several(site, editors)

    def sql(self, query):
        sockets = next(Path("/tmp").glob(f"verbetacao-*-{site_id(self.site.home.resolve())}"))
        with psycopg.connect(host=str(sockets), port=5432, user="verbetacao") as database:
            return database.execute(query).fetchall()

    def kill(self, *parts):
        for part in parts:
            pid = (
                self.site.process.pid
                if part == "up"
                else int((self.site.home / "run" / f"{part}.pid").read_text().split()[0])
            )
            # `up` dies alone, and leaves its processes behind.
            for process in [
                psutil.Process(pid),
                *([] if part == "up" else psutil.Process(pid).children(recursive=True)),
            ]:
                with suppress(psutil.Error):
                    process.kill()
        if "up" in parts:
            self.site.process.wait()
            self.site.up()

    def during_work(self, fault, folder):
        """Cause the fault while an import, a training and the editors are all under way. Returns seconds to recover."""
        self.imports += 1
        path = write_rows(
            folder / f"{self.imports}.jsonl",
            [row | {"id": f"trial{self.imports}-{number}"} for number, row in enumerate(self.rows)],
        )
        stop = Event()

        def review(editor):
            editor.web.close()
            card = editor.next()
            while card and not stop.wait(self.pause):
                card = editor.approve(card, patience=180)

        with ThreadPoolExecutor(len(self.editors)) as pool:
            working = [pool.submit(review, editor) for editor in self.editors]
            try:
                self.site.python(
                    "from verbetacao.jobs.schedules import start\n"
                    f"start('train', {{}}); start('import', {{'path': '{path}'}})"
                )
                assert wait_until(lambda: self.sql("SELECT 1 FROM jobs_job WHERE state = 'running'"), 30)
                fault()
                started = time.monotonic()
                self.wait()
            finally:
                stop.set()
        for each in working:
            each.result()
        return time.monotonic() - started

    def wait(self):
        assert wait_until(self.settled, 400), self.sql("SELECT kind, state, error FROM jobs_job")

    def settled(self):
        time.sleep(0.3)
        with suppress(psycopg.OperationalError, OSError, StopIteration):
            return not self.sql("SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running')") and self.site.get(
                "/health"
            )
        return False

    def verify(self, folder):
        """Returns how many approvals were acknowledged."""
        self.site.run("export_acordaos", "--output", folder / "after.jsonl")
        items = {item["uuid"]: item for item in map(json.loads, (folder / "after.jsonl").read_text().splitlines())}
        acknowledged = [pair for editor in self.editors for pair in editor.acknowledged.items()]
        assert (
            acknowledged
            and len(dict(acknowledged)) == len(acknowledged) == self.sql("SELECT count(*) FROM review_approval")[0][0]
        )
        assert all(
            list(map(label_key, items[uuid]["verbetes"])) == list(map(label_key, labels))
            for uuid, labels in acknowledged
        )
        assert self.sql("SELECT kind, error FROM jobs_job WHERE state != 'done'") == []
        imported = self.sql(
            "SELECT count(*), count(DISTINCT source_id) FROM corpus_acordao WHERE source_id LIKE 'trial%'"
        )
        assert imported == [(self.imports * len(self.rows),) * 2]
        self.site.run(
            "suggest", write_rows(folder / "one.jsonl", self.rows[:1]), "--output", folder / "suggested.jsonl"
        )
        return len(acknowledged)

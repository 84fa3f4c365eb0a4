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
START_JOBS = """
from verbetacao.jobs.schedules import start
start("train", {{}})
start("import", {{"path": {path!r}}})
"""


class Trial:
    def __init__(self, site, rows, editors=3, pause=0.2):
        """The site is running, trained, and has decisions to review.

        `rows` are imported during each fault, while each editor approves a decision every `pause` seconds.
        """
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
            for process in self._processes_of(part):
                with suppress(psutil.Error):
                    process.kill()
        if "up" in parts:
            self.site.process.wait()
            self.site.up()

    def _processes_of(self, part):
        if part == "up":
            return [psutil.Process(self.site.process.pid)]  # it dies alone, and leaves its processes behind
        pid, _start_time = (self.site.home / "run" / f"{part}.pid").read_text().split()
        process = psutil.Process(int(pid))
        return [process, *process.children(recursive=True)]

    def during_work(self, fault, folder):
        """Cause the fault during an import, a training and the editors' work. Returns the seconds to recover."""
        self.imports += 1
        rows = [row | {"id": f"trial{self.imports}-{number}"} for number, row in enumerate(self.rows)]
        path = write_rows(folder / f"{self.imports}.jsonl", rows)
        stop = Event()

        def review(editor):
            editor.web.close()
            card = editor.next()
            while card and not stop.wait(self.pause):
                card = editor.approve(card, patience=180)

        with ThreadPoolExecutor(len(self.editors)) as pool:
            reviewing = [pool.submit(review, editor) for editor in self.editors]
            try:
                self.site.python(START_JOBS.format(path=str(path)))
                assert wait_until(lambda: self.sql("SELECT 1 FROM jobs_job WHERE state = 'running'"), 30)
                fault()
                started = time.monotonic()
                self.wait_for_jobs()
            finally:
                stop.set()
        for future in reviewing:
            future.result()
        return time.monotonic() - started

    def wait_for_jobs(self):
        assert wait_until(self._is_idle_and_healthy, 400), self.sql("SELECT kind, state, error FROM jobs_job")

    def _is_idle_and_healthy(self):
        time.sleep(0.3)
        with suppress(psycopg.OperationalError, OSError, StopIteration):
            unfinished = self.sql("SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running')")
            return not unfinished and bool(self.site.get("/health"))
        return False

    def verify(self, folder):
        """Returns how many approvals were acknowledged."""
        approvals = self._verify_approvals(folder)
        assert self.sql("SELECT kind, error FROM jobs_job WHERE state != 'done'") == []
        self._verify_each_row_was_imported_once()
        one_row = write_rows(folder / "one.jsonl", self.rows[:1])
        self.site.run("suggest", one_row, "--output", folder / "suggested.jsonl")
        return approvals

    def _verify_approvals(self, folder):
        export = folder / "after.jsonl"
        self.site.run("export_acordaos", "--output", export)
        exported = {item["uuid"]: item for item in map(json.loads, export.read_text().splitlines())}
        acknowledged = [pair for editor in self.editors for pair in editor.acknowledged.items()]
        assert acknowledged
        assert len(dict(acknowledged)) == len(acknowledged), "two editors approved the same decision"
        assert self.sql("SELECT count(*) FROM review_approval") == [(len(acknowledged),)]
        for uuid, labels in acknowledged:
            assert list(map(label_key, exported[uuid]["verbetes"])) == list(map(label_key, labels))
        return len(acknowledged)

    def _verify_each_row_was_imported_once(self):
        expected = self.imports * len(self.rows)
        query = "SELECT count(*), count(DISTINCT source_id) FROM corpus_acordao WHERE source_id LIKE 'trial%'"
        assert self.sql(query) == [(expected, expected)]

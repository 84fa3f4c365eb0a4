"""Kill each part of a site in turn, and then fill its disk, during an import, a training and reviewing.

    python -m benchmarks.faults CORPUS [--disk FOLDER]

FOLDER is on a file system of its own, of 2 GB or so, that may be filled: a tmpfs, say.
"""

import argparse
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import Corpus, report, without_headers, write
from tests.faults import PARTS, Trial
from tests.processes import Site


def fill_disk(folder: Path, seconds: float) -> None:
    """Keep the disk full, taking whatever is freed."""
    deadline = time.monotonic() + seconds
    with (folder / "ballast").open("wb", buffering=0) as ballast:
        while time.monotonic() < deadline:
            with suppress(OSError):
                while True:
                    ballast.write(bytes(2**20))
            time.sleep(0.05)
    (folder / "ballast").unlink()


def main(corpus: Corpus, work: Path, disk: Path | None) -> None:
    with TemporaryDirectory(dir=disk) as home, Site(home) as site:
        pending = without_headers(corpus.test)
        site.run("import_acordaos", write(work / "archive.jsonl.gz", corpus.train[:2000] + pending))
        site.run("train")
        site.up()
        trial = Trial(site, pending[:4000])
        for part in PARTS:
            recovery = trial.during_work(partial(trial.kill, part), work)
            report("kill -9", part=part, seconds_to_finish_the_jobs=recovery, approvals_checked=trial.verify(work))
        if disk:
            trial.during_work(partial(fill_disk, Path(home), 10), work)
            failed = trial.sql("SELECT id, kind, error FROM jobs_job WHERE state = 'failed'")
            for job_id, _kind, _error in failed:
                trial.editors[0].web.close()
                trial.editors[0].request(f"/admin/jobs/{job_id}/retry/", {})
            trial.wait_for_jobs()
            retried = [(kind, error) for _job_id, kind, error in failed]
            report("full disk", jobs_retried=retried, approvals_checked=trial.verify(work))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--disk", type=Path)
    asked = parser.parse_args()
    with TemporaryDirectory() as folder:
        main(Corpus.read(asked.corpus), Path(folder), asked.disk)

"""Measure Label Studio Community 1.23 as a descriptor-review tool, over its HTTP API.

    python label_studio_peer.py CORPUS_DIR BASE_URL TOKEN [--server-pid PID]

CORPUS_DIR holds train.jsonl.gz and test.jsonl.gz (id, ementa, verbetes[]). The script
creates one project, leaves it on the server, and prints one JSON line of figures.
Train records are imported with their verbetes as an annotation. Test records get one
prediction of ten descriptors: their own verbetes padded with the most frequent ones,
which stands in for a model's output in size only.

Start a throwaway server on loopback, with telemetry off:

    export COLLECT_ANALYTICS=false LATEST_VERSION_CHECK=false FEATURE_FLAGS_OFFLINE=true
    export SENTRY_DSN= FRONTEND_SENTRY_DSN=
    export LABEL_STUDIO_BASE_DATA_DIR=<an empty directory>
    export LABEL_STUDIO_USERNAME=<email> LABEL_STUDIO_PASSWORD=<password>
    export LABEL_STUDIO_USER_TOKEN=<TOKEN> LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN=true
    label-studio start --no-browser --internal-host 127.0.0.1 -p 8080

The --internal-host flag, not a variable, keeps it on loopback: the default is 0.0.0.0.
For PostgreSQL instead of SQLite, also set DJANGO_DB=postgresql and POSTGRE_HOST,
POSTGRE_PORT, POSTGRE_NAME, POSTGRE_USER and POSTGRE_PASSWORD.
"""

from __future__ import annotations

import argparse
import gzip
import json
import math
import statistics
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit
from xml.sax.saxutils import quoteattr

Json = dict[str, Any]

LOOPBACK = ("127.0.0.1", "::1", "localhost")
MODEL_VERSION = "stand-in"
SUGGESTIONS = 10
ROUND_TRIPS = 50
FILTER_RUNS = 5
FILTER_TEXT = "responsabilidade civil"
TRAIN_BATCH = 2000
TEST_BATCH = 100


class RefusedError(Exception):
    """The server answered with something other than success."""


@dataclass(frozen=True)
class Record:
    id: str
    ementa: str
    verbetes: list[str]


@dataclass(frozen=True)
class Api:
    """A minimal client that uses no proxy and follows no redirect."""

    host: str
    port: int
    token: str
    limit_s: float

    def raw(self, method: str, path: str, body: object = None) -> bytes:
        headers = {"Authorization": f"Token {self.token}", "Content-Type": "application/json"}
        payload = None if body is None else json.dumps(body).encode()
        connection = HTTPConnection(self.host, self.port, timeout=self.limit_s)
        try:
            connection.request(method, path, payload, headers)
            response = connection.getresponse()
            content = response.read()
        finally:
            connection.close()
        if response.status >= 300:
            detail = content[:400].decode(errors="replace")
            raise RefusedError(f"{method} {path}: HTTP {response.status}: {detail}")
        return content

    def call(self, method: str, path: str, body: object = None) -> Json:
        answer: Json = json.loads(self.raw(method, path, body))
        return answer


def read_records(path: Path) -> list[Record]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [Record(row["id"], row["ementa"], row["verbetes"]) for row in map(json.loads, lines)]


def label_config(vocabulary: Sequence[str], taxonomy_url: str | None) -> str:
    if taxonomy_url:
        source = f" apiUrl={quoteattr(taxonomy_url)}"
        choices = ""
    else:
        source = ""
        choices = "".join(f"<Choice value={quoteattr(label)}/>" for label in vocabulary)
    return (
        '<View><Text name="ementa" value="$ementa"/>'
        f'<Taxonomy name="verbetes" toName="ementa"{source}>{choices}</Taxonomy></View>'
    )


def taxonomy_result(labels: Sequence[str]) -> list[Json]:
    value = {"taxonomy": [[label] for label in labels]}
    return [{"from_name": "verbetes", "to_name": "ementa", "type": "taxonomy", "value": value}]


def annotated_task(record: Record) -> Json:
    return {
        "data": {"record": record.id, "ementa": record.ementa},
        "annotations": [{"result": taxonomy_result(record.verbetes)}],
    }


def predicted_task(record: Record, frequent: Sequence[str]) -> Json:
    labels = list(dict.fromkeys([*record.verbetes, *frequent]))[:SUGGESTIONS]
    prediction = {"model_version": MODEL_VERSION, "score": 0.5, "result": taxonomy_result(labels)}
    return {"data": {"record": record.id, "ementa": record.ementa}, "predictions": [prediction]}


def summarise(seconds: Sequence[float]) -> Json:
    """Median and nearest-rank 95th percentile, in milliseconds."""
    p95 = sorted(seconds)[math.ceil(0.95 * len(seconds)) - 1]
    return {
        "n": len(seconds),
        "median_ms": round(1000 * statistics.median(seconds)),
        "p95_ms": round(1000 * p95),
    }


def rss_mib(pid: int) -> int:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) // 1024


@contextmanager
def sampled_rss(pid: int | None) -> Iterator[list[int]]:
    """Sample a Linux process's resident memory every 20 ms; no samples without a pid."""
    samples: list[int] = []
    if pid is None:
        yield samples
        return
    samples.append(rss_mib(pid))
    done = threading.Event()

    def sample() -> None:
        while not done.wait(0.02):
            samples.append(rss_mib(pid))

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield samples
    finally:
        done.set()
        thread.join()


def measure_import(api: Api, project: int, tasks: Sequence[Json], batch: int) -> Json:
    """Import in batches, starting no new batch once the time limit has passed."""
    start = time.perf_counter()
    imported = 0
    for offset in range(0, len(tasks), batch):
        if time.perf_counter() - start > api.limit_s:
            break
        answer = api.call("POST", f"/api/projects/{project}/import", tasks[offset : offset + batch])
        imported += answer["task_count"]
    wall_s = round(time.perf_counter() - start, 1)
    return {"imported": imported, "of": len(tasks), "batch": batch, "wall_s": wall_s}


def measure_round_trip(api: Api, project: int) -> Json:
    """Accept all but the last suggestion, then fetch the next task."""
    api.call("PATCH", f"/api/projects/{project}/", {"model_version": MODEL_VERSION})
    next_path = f"/api/projects/{project}/next/"
    task = api.call("GET", next_path)
    submits: list[float] = []
    totals: list[float] = []
    while len(totals) < ROUND_TRIPS and sum(totals) < api.limit_s:
        suggested = task["predictions"][0]["result"][0]["value"]["taxonomy"]
        annotation = {"result": taxonomy_result([path[0] for path in suggested[:-1]])}
        start = time.perf_counter()
        api.call("POST", f"/api/tasks/{task['id']}/annotations/", annotation)
        submits.append(time.perf_counter() - start)
        task = api.call("GET", next_path)
        totals.append(time.perf_counter() - start)
    return {**summarise(totals), "submit_only": summarise(submits)}


def measure_filter(api: Api, project: int) -> Json:
    """Fetch the Data Manager's first page of summaries that contain FILTER_TEXT."""
    item = {
        "filter": "filter:tasks:data.ementa",
        "operator": "contains",
        "type": "String",
        "value": FILTER_TEXT,
    }
    query = json.dumps({"filters": {"conjunction": "and", "items": [item]}})
    params = urlencode({"project": project, "page": 1, "page_size": 30, "query": query})
    seconds = []
    hits = 0
    for _ in range(FILTER_RUNS):
        start = time.perf_counter()
        hits = api.call("GET", f"/api/tasks/?{params}")["total"]
        seconds.append(time.perf_counter() - start)
    median_ms = summarise(seconds)["median_ms"]
    return {"text": FILTER_TEXT, "hits": hits, "n": FILTER_RUNS, "median_ms": median_ms}


def measure_export(api: Api, project: int, server_pid: int | None) -> Json:
    path = f"/api/projects/{project}/export?exportType=JSON&download_all_tasks=true"
    with sampled_rss(server_pid) as rss:
        start = time.perf_counter()
        content = api.raw("GET", path)
        wall_s = round(time.perf_counter() - start, 1)
    return {
        "tasks": len(json.loads(content)),
        "mb": round(len(content) / 1e6, 1),
        "wall_s": wall_s,
        "server_rss_before_mib": rss[0] if rss else None,
        "server_rss_peak_mib": max(rss, default=None),
    }


def measure(api: Api, corpus: Path, taxonomy_url: str | None, server_pid: int | None) -> Json:
    train = read_records(corpus / "train.jsonl.gz")
    test = read_records(corpus / "test.jsonl.gz")
    counts = Counter(label for record in train + test for label in record.verbetes)
    frequent = [label for label, _ in counts.most_common(SUGGESTIONS)]
    annotated = [annotated_task(record) for record in train]
    predicted = [predicted_task(record, frequent) for record in test]
    config = label_config(sorted(counts), taxonomy_url)

    start = time.perf_counter()
    project = api.call("POST", "/api/projects/", {"title": "Verbetes", "label_config": config})["id"]
    figures: Json = {
        "create_project_s": round(time.perf_counter() - start, 2),
        "project": project,
        "version": api.call("GET", "/api/version/").get("release"),
        "taxonomy": "external" if taxonomy_url else "inline",
        "vocabulary": len(counts),
    }
    steps: dict[str, Callable[[], Json]] = {
        "import_train": lambda: measure_import(api, project, annotated, TRAIN_BATCH),
        "import_test": lambda: measure_import(api, project, predicted, TEST_BATCH),
        "submit_and_next": lambda: measure_round_trip(api, project),
        "text_filter": lambda: measure_filter(api, project),
        "export": lambda: measure_export(api, project, server_pid),
    }
    for name, step in steps.items():
        try:
            figures[name] = step()
        except RefusedError as error:
            figures[name] = {"refused": str(error)}
        except TimeoutError:
            # The server is still working on that request, which would skew later steps.
            figures[name] = {"timed_out_s": api.limit_s}
            break
        print(name, figures[name], file=sys.stderr)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus_dir", type=Path)
    parser.add_argument("base_url", help="http://127.0.0.1:PORT")
    parser.add_argument("token", help="a legacy API token")
    parser.add_argument("--server-pid", type=int, help="sample its memory during export (Linux)")
    parser.add_argument("--limit-s", type=float, default=240, help="time limit for each step")
    parser.add_argument(
        "--taxonomy-url",
        help="use the external-taxonomy form; only a browser fetches this URL, which should "
        'serve {"items": [{"value": ...}, ...]}',
    )
    args = parser.parse_args()
    url = urlsplit(args.base_url)
    if url.scheme != "http" or url.hostname not in LOOPBACK:
        parser.error("base_url must be an http:// address on loopback")
    api = Api(str(url.hostname), url.port or 80, args.token, args.limit_s)
    try:
        print(json.dumps(measure(api, args.corpus_dir, args.taxonomy_url, args.server_pid)))
    except (RefusedError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()

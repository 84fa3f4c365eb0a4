import json
from pathlib import Path
from uuid import uuid4

from django.utils import timezone

import verbetacao
from ontology.hierarchy.parameters import Parameters
from tests.processes import write_rows
from verbetacao.catalog.export import Exporter
from verbetacao.core.uploads import FileArguments
from verbetacao.corpus.models import PUBLISHED, Acordao
from verbetacao.hierarchy import versions
from verbetacao.hierarchy.jobs import BUILD_HIERARCHY, BuildArguments
from verbetacao.hierarchy.models import Hierarchy
from verbetacao.imports.jobs import IMPORT, UNDO_IMPORT, ImportArguments, UndoArguments
from verbetacao.imports.reading.options import Options
from verbetacao.jobs.running import run_here
from verbetacao.learning.jobs import TRAIN, TrainingArguments
from verbetacao.vocabulary.jobs import IMPORT_VERBETES

DEMO = Path(verbetacao.__file__).parent / "local" / "demo" / "acordaos.jsonl"
PASSWORD = "uma senha comprida"


def demo_rows():
    return [json.loads(line) for line in DEMO.read_text().splitlines()]


def row(number, verbetacao="", **more):
    return {"id": str(number), "ementa": f"Ementa do caso número {number}.", "verbetacao": verbetacao} | more


def import_rows(folder, rows, **options):
    return import_file(write_rows(folder / "rows.jsonl", rows), **options)


def import_file(path, dry_run=False, **options):
    """The report as the job stores it, and the job."""
    job = run_here(IMPORT, ImportArguments(path=str(path), options=Options(**options), dry_run=dry_run)).job
    return job.result | {"job": job}


def import_verbetes(path):
    return run_here(IMPORT_VERBETES, FileArguments(path=str(path))).job.result


def undo_import(job):
    return run_here(UNDO_IMPORT, UndoArguments(job.pk)).job.result


def train():
    return run_here(TRAIN, TrainingArguments()).job.result


def build_hierarchy(publish=False, **parameters):
    run_here(BUILD_HIERARCHY, BuildArguments(Parameters(**parameters), publish=publish))


def decision(source_id):
    return Acordao.objects.get(source_id=str(source_id))


def exported():
    return {item["id"]: item for item in Exporter().items(Acordao.objects.filter(PUBLISHED))}


def call(client, name, **body):
    """As the editor's screen calls the server."""
    return client.post(f"/review/calls/{name}/", body, "application/json", headers={"accept": "application/json"})


def place(query="", skipped=()):
    return {"query": query, "since": timezone.now().isoformat(), "skipped": list(skipped)}


def next_card(client, query="", skipped=()):
    return call(client, "move", place=place(query, skipped)).json()


def submission(card, **changes):
    kept = {name: card[name] for name in ("version", "header", "proposed", "model")}
    return {"id": str(uuid4()), "seconds": 5} | kept | changes


def approve(client, acordao, *labels, **changes):
    """Approve a header of these labels; one that starts with a dash is a qualifier."""
    header = [{"label": label.lstrip("-"), "qualifies": label.startswith("-")} for label in labels]
    sent = {"id": str(uuid4()), "version": acordao.version, "header": header} | changes
    return call(client, "approve", uuid=str(acordao.uuid), submission=sent)


def edit_tree(seen, change, user=None):
    with versions.editing(seen, user) as tree:
        change(tree)
    return Hierarchy.objects.get(status="draft")


def paste(client, text, *labels, **details):
    """Save a pasted ementa with a header of these labels, and return the decision that it became."""
    sent = {"id": str(uuid4()), "version": 0, "header": [{"label": label} for label in labels]}
    return Acordao.objects.get(
        uuid=call(client, "approve", text=text, details=details, submission=sent).json()["saved"]
    )


def undo(result):
    """Undo the import that gave this result."""
    return undo_import(result["job"])


def settle(admin, kind, settlement):
    """Settle every hold of a kind, as its page does."""
    ids = [case.hold.pk for case in admin.get("/admin/held/", {"kind": kind}).context["cases"]]
    return admin.post(f"/admin/held/{kind}/", {"settle": f"{settlement}:", "hold": ids})


def published():
    """The ementas in an export, where two can share an id."""
    return [item["ementa"] for item in Exporter().items(Acordao.objects.filter(PUBLISHED))]

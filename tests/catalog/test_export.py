import csv
import io
import zipfile

import pytest
from django.core.management import call_command

from tests.support import decision, exported, import_file, row
from verbetacao.corpus.corrections import correct
from verbetacao.imports.reading.files import examine
from verbetacao.imports.reading.options import Options

ROWS = [
    row(
        1,
        "Devedor – intimação. Bens de S.A.. Art. 5, II.",
        tribunal="TJSP",
        data="2020-02-03",
        ementa='=SOMA(A1); "aspas"\nÁrea < 2 ha',
    ),
    {"id": "007", "ementa": "'-Travessão", "verbetes": ["A. B - C", "@casa"]},
    row(3),
    row(4, "Penhora", segredo_justica=True),
]


def export(tmp_path, kind, **options):
    call_command("export_acordaos", output=tmp_path / f"out.{kind}", **options)
    return tmp_path / f"out.{kind}"


@pytest.mark.parametrize("kind", ["csv", "jsonl", "xlsx"])
def test_our_own_export_reads_back_the_same(load, tmp_path, kind):
    load(*ROWS)
    path = export(tmp_path, kind)
    read = [(each.fields["source_id"], each.fields["ementa"], each.groups) for each in examine(path, Options())]
    assert read == [(item["id"], item["ementa"], item["groups"]) for item in exported().values()]
    assert import_file(path)["unchanged"] == 2


def test_a_header_edited_in_our_export_is_taken(load, tmp_path):
    load(*ROWS)
    path = export(tmp_path, "csv")
    path.write_text(path.read_text().replace("Devedor – intimação. Bens", "Credor. Bens"))
    import_file(path)
    assert exported()["1"]["verbetes"][0] == "Credor"


def test_formulas_stay_text(load, tmp_path):
    load(*ROWS)
    cells = [
        cell for line in csv.reader(io.StringIO(export(tmp_path, "csv").read_text()), delimiter=";") for cell in line
    ]
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    sheet = zipfile.ZipFile(export(tmp_path, "xlsx")).read("xl/worksheets/sheet1.xml")
    assert b"=SOMA" in sheet and b"<f>" not in sheet


def test_all_adds_the_pending_but_never_the_secret_or_withdrawn(load, tmp_path, editor):
    load(*ROWS)
    correct(decision(1).pk, 1, {"withdrawn": True}, editor.user)
    assert [each.fields["source_id"] for each in examine(export(tmp_path, "jsonl", all=True), Options())] == [
        "007",
        "3",
    ]
    for status in ("secret", "withdrawn"):
        assert b"".join(editor.get(f"/acordaos/export.jsonl?status={status}").streaming_content) == b""


def test_an_admin_chooses_the_style_and_further_columns(load, admin):
    load(row(1, "Devedor – intimação", fonte="DJE", observacao="interna"))
    admin.post("/admin/preferences/", {"header_style": "cnj", "exported_columns": "fonte"})
    assert (exported()["1"]["verbetacao"], exported()["1"]["extra"]) == ("DEVEDOR. INTIMAÇÃO.", {"fonte": "DJE"})

"""The rows of any file, whatever they are about. These are about books."""

import csv
import gzip
import io
import json

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from verbetacao.core.errors import UserError
from verbetacao.core.tables import opening
from verbetacao.core.tables.cells import cell_identifier, cell_text
from verbetacao.core.tables.column_names import essence
from verbetacao.core.tables.files import read_plain_list, read_rows
from verbetacao.core.tables.rows import NoHeaderError, WantedTable

HEADER = ["id", "title", "notes"]
FIRST = ["1", "Memórias – póstumas", 'Uma; a "outra",\nem duas linhas.']
SECOND = ["2", "O cortiço", ""]
BOOKS = [dict(zip(HEADER, row, strict=True)) for row in (FIRST, SECOND)]


def header_score(names):
    return len(set(names) & set(HEADER)) if "title" in names else 0


@pytest.fixture
def read(tmp_path):
    def rows(content, **rules):
        path = tmp_path / "file"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_rows(path, WantedTable(header_score, **rules)))

    return rows


def cells_of(rows):
    return [row.cells for row in rows]


@given(
    delimiter=st.sampled_from(";,\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n"]),
    above=st.sampled_from([[], [["Catálogo de 2011"], []], [["sep=;"]], [["title"], ["", "", ""]]]),
    blank=st.sampled_from([[], [[]], [["", "", ""]]]),
    packed=st.booleans(),
)
def test_every_way_of_saving_a_table_reads_the_same(read, delimiter, encoding, ending, above, blank, packed):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=ending)
    writer.writerows([*above, HEADER, FIRST, *blank, SECOND, *blank])
    content = text.getvalue().encode(encoding)
    assert cells_of(read(gzip.compress(content) if packed else content)) == BOOKS


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(map(json.dumps, BOOKS)),
        json.dumps(BOOKS),
        json.dumps({"total": 2, "filters": [{"a": 1}] * 5, "data": {"records": BOOKS}}, indent=2),
        json.dumps({"hits": {"hits": [{"_source": book} for book in BOOKS]}}),
    ],
)
def test_json_is_read_in_its_usual_shapes(read, content):
    assert cells_of(read(content)) == BOOKS


def test_a_workbook_is_read_from_each_sheet_that_has_a_header(read):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        book.add_worksheet().write(0, 0, "Cover")
        for row in (FIRST, SECOND):
            sheet = book.add_worksheet()
            sheet.write_row(2, 0, HEADER)
            sheet.write_row(3, 0, row)
    assert cells_of(read(content.getvalue())) == BOOKS


def test_the_keys_around_json_records_reach_them_only_as_the_caller_asks(read):
    content = json.dumps({"shelf": "A", "page": 1, "books": [{"title": "Um"}, {"title": "Dois", "shelf": "B"}]})
    assert cells_of(read(content)) == [{"title": "Um"}, {"title": "Dois", "shelf": "B"}]
    rows = read(content, is_inherited=lambda name: name == "shelf", survives_overriding=lambda name, value: True)
    assert cells_of(rows) == [{"title": "Um", "shelf": "A"}, {"title": "Dois", "shelf": "B", "../shelf": "A"}]


def test_utf8_stays_utf8_however_late_its_first_accent(read, monkeypatch):
    monkeypatch.setattr(opening, "SAMPLE_SIZE", 64)
    assert read("title\n" + "penhora\n" * 20 + "averbação\n")[-1].cells == {"title": "averbação"}


def test_the_nan_of_a_data_frames_empty_cell_is_null(read):
    books = [{"title": 'O "NaN" fica.', "notes": float("nan")}, {"title": "Outro.", "notes": float("nan")}]
    expected = [book | {"notes": None} for book in books]
    assert cells_of(read(json.dumps(books))) == expected
    assert cells_of(read("\n".join(map(json.dumps, books)))) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ('id;title\n1;"Aberta\n2;Outra\n', "line 2 has a quotation mark"),
        ('[{"title": "a"},\n{"title": ]', "not valid at line 2"),
        (gzip.compress(b"title\n" + b"texto\n" * 99)[:-12], "damaged"),
        (gzip.compress(b"a" * 70 * 2**20, 9), "limit"),
        (b"PK\x03\x04 not a workbook", "not a spreadsheet"),
    ],
    ids=["empty", "open quotation", "bad JSON", "cut short", "too large", "bad workbook"],
)
def test_an_unreadable_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content)


def test_a_file_without_a_header_can_be_read_as_a_list(read, tmp_path):
    with pytest.raises(NoHeaderError, match="Penhora"):
        read('Penhora;;\n"O ""bem"" de família"\n')
    assert read_plain_list(tmp_path / "file") == ["Penhora", 'O "bem" de família']


def test_cells_and_column_names_lose_what_programs_add_to_them():
    assert [cell_text(cell) for cell in (None, "NULL", "#REF!", {"id": 3, "nome": "Pleno"})] == ["", "", "", "Pleno"]
    assert cell_identifier("668043.0") == "668043"
    assert {essence(name) for name in ("nProcesso", "N. do Processo", "N_PROCESSO")} == {"nprocesso"}

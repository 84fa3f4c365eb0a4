import csv
import io
import json
from datetime import date

import pytest
import xlsxwriter

from verbetacao.core.errors import UserError
from verbetacao.imports.reading import columns, dates, values
from verbetacao.imports.reading.files import column_names, examine
from verbetacao.imports.reading.options import Options

TABLE = [
    ["id", "data", "verbetacao", "ementa"],
    ["1", "01/03/2011", "Dúvida. Escritura – qualificação.", 'Recusa; o "vendedor" não consta,\nda matrícula.'],
    ["2", "25/03/2011", "", "Averbação – negada."],
]
EXPECTED = [
    ({"source_id": "1", "data": date(2011, 3, 1), "ementa": TABLE[1][3]}, [["Dúvida"], ["Escritura", "qualificação"]]),
    ({"source_id": "2", "data": date(2011, 3, 25), "ementa": TABLE[2][3]}, []),
]
OBJECTS = [dict(zip(TABLE[0], row, strict=True)) for row in TABLE[1:]]


@pytest.fixture
def read(tmp_path):
    def records(content, **options):
        path = tmp_path / "file"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(examine(path, Options(**options)))

    return records


def delimited(table, delimiter=";"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(table)
    return text.getvalue()


def parsed(records):
    return [(record.fields, record.groups) for record in records]


@pytest.mark.parametrize("names", [TABLE[0], ["ID", " Data do Julgamento", "VERBETAÇÃO", "Texto da Ementa "]])
@pytest.mark.parametrize("above", [[], [["Ementário de 2011"], []], [["Ementa"], ["", "", ""]]])
@pytest.mark.parametrize("delimiter", ";,\t|")
def test_a_table_is_read_under_any_title_and_any_spelling_of_its_names(read, delimiter, above, names):
    assert parsed(read(delimited([*above, names, *TABLE[1:]], delimiter))) == EXPECTED


def test_json_records_are_read_as_a_tables_rows_are(read):
    assert parsed(read("\n".join(map(json.dumps, OBJECTS)))) == EXPECTED
    assert parsed(read(json.dumps({"hits": {"hits": [{"_source": record} for record in OBJECTS]}}))) == EXPECTED


def test_a_spreadsheet_is_read_with_its_own_dates_and_numbers(read):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "dd/mm/yy"}) as book:
        book.add_worksheet().write(0, 0, "Capa")
        sheet = book.add_worksheet()
        sheet.write_row(2, 1, TABLE[0])
        for number, (row, (expected, _)) in enumerate(zip(TABLE[1:], EXPECTED, strict=True)):
            sheet.write_row(3 + number, 1, [number + 1, expected["data"], *row[2:]])
    assert parsed(read(content.getvalue())) == EXPECTED


def test_utf8_stays_utf8_however_odd_its_characters(read):
    assert read("ementa\nPenhora \x96 averbação \x93\x94\n")[0].fields["ementa"] == "Penhora – averbação “”"


def test_bad_rows_are_rejected_by_line_and_the_rest_are_read(read):
    records = read('id;ementa\n1;"Duas\nlinhas"\n2;\n3;Um;dois\n4;Boa\n')
    assert [record.line for record in records] == [2, 4, 5, 6]
    assert [record.rejection[:9] for record in records] == ["", "no ementa", "more cell", ""]
    records = read('{"ementa": "Boa"}\n{"ementa": \n{"ementa": "Outra"}')
    assert [bool(record.rejection) for record in records] == [False, True, False]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id;ementa\n", "no decisions"),
        ("id;assunto\n1;x\n", r"found: id, assunto.*--column"),
        ("data;ementa\n25/03/2011;a\n03/25/2011;b\n", "day first at line 2.*month first at line 3.*--date-order"),
    ],
)
def test_a_file_whose_decisions_cannot_be_read_is_refused_with_its_cause(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content)


def test_dates_are_day_first_unless_the_column_proves_otherwise(read):
    assert read("data;ementa\n02/03/2011;a\n")[0].fields["data"] == date(2011, 3, 2)
    assert read("data;ementa\n02/03/2011;a\n02/23/2011;b\n")[0].fields["data"] == date(2011, 2, 3)


@pytest.mark.parametrize(
    "written",
    [
        "5/3/2011",
        "05.03.11",
        "05-03-2011 14:30",
        "2011-03-05",
        "2011/3/5",
        "20110305",
        "05032011",
        "40607",
        "2011-03-06T01:00:00Z",
        "2011-03-05T00:00:00.000Z",
        "5 de março de 2011",
        "05-mar-11",
        "March 5, 2011",
        "1299337200000",
    ],
)
def test_dates_are_read_however_they_are_spelled(written):
    assert dates.read(written, dates.DateOrder.DAY_FIRST) == date(2011, 3, 5)


@pytest.mark.parametrize("written", ["31/02/2011", "2011", "março de 2011", "2011-03", "ontem", "0000-00-00"])
def test_what_is_not_a_whole_date_is_noted_and_never_guessed(read, written):
    record = read(f"data;ementa\n{written};Texto\n")[0]
    assert "data" not in record.fields and written in record.notes[0] and not record.rejection


@pytest.mark.parametrize(
    "cell",
    [
        "Penhora. Fiador",
        "Penhora; Fiador",
        "Penhora, Fiador",
        "Penhora\nFiador",
        '["Penhora", "Fiador"]',
        "['Penhora', 'Fiador']",
    ],
)
def test_lists_of_verbetes_come_with_any_separator(read, cell):
    content = delimited([["ementa", "Palavras-chave"], ["Texto longo da ementa", cell]])
    assert read(content)[0].groups == [["Penhora"], ["Fiador"]]


def test_commas_are_text_in_a_column_that_uses_another_separator(read):
    assert read("ementa|indexação\nUma|Dano, moral\nOutra|Penhora. Fiador\n")[0].groups == [["Dano, moral"]]


def test_a_list_is_never_parsed_again(read):
    assert read(json.dumps({"ementa": "Texto", "verbetes": ["A. B - C"]}))[0].groups == [["A. B - C"]]


def test_a_header_that_repeats_the_ementa_is_none(read):
    assert read("verbetacao;ementa\nO formal. De partilha.;<p>O formal. De partilha.</p>\n")[0].groups == []


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["sumario", "ementa"], {"header": "sumario", "ementa": "ementa"}),
        (
            ["Sumario", "Descritores", "DataAcordao"],
            {"ementa": "Sumario", "header": "Descritores", "data": "DataAcordao"},
        ),
        (["dataPublicacao", "dt_julgamento", "DS_EMENTA"], {"data": "dt_julgamento", "ementa": "DS_EMENTA"}),
        (
            ["Nº do Processo", "nomeRelator", "relatorAtivo", "segredoJustica"],
            {"processo": "Nº do Processo", "relator": "nomeRelator", "secret": "segredoJustica"},
        ),
    ],
)
def test_columns_are_recognised_by_kind_of_name(names, expected):
    assert columns.guess(names, {}) == expected


def test_a_column_can_be_chosen_by_hand(read):
    assert read("a;b\nx;Texto\n", columns={"ementa": "b"})[0].fields == {"ementa": "Texto"}


@pytest.mark.parametrize(
    ("cell", "secret"),
    [("sim", True), ("S", True), ("1", True), ("talvez", True), ("NÃO", False), ("false", False), ("0", False)],
)
def test_anything_but_a_plain_no_means_secrecy(read, cell, secret):
    assert read(f"ementa;Segredo de Justiça\nTexto;{cell}\n")[0].fields["secret"] is secret


def test_only_a_valid_cnj_number_is_punctuated():
    assert values.process_number("2234820168120012") == "0000223-48.2016.8.12.0012"
    assert values.process_number("00002234920168120012") == "00002234920168120012"
    assert values.process_number("668043.0") == "668043"


def test_no_list_and_no_outer_key_of_a_json_document_is_dropped(read):
    document = {
        "tjsp": [{"id": 7, "segredo": True, "dados": {"ementa": "Uma"}}],
        "tjrj": [{"ementa": "Outra", "processo": 50012345620204047100}],
    }
    assert [record.fields for record in read(json.dumps(document))] == [
        {"source_id": "7", "ementa": "Uma", "secret": True},
        {"ementa": "Outra", "processo": "50012345620204047100"},
    ]


def test_the_nan_of_a_data_frames_empty_cell_is_no_value(read):
    rows = [{"ementa": 'O "NaN" fica.', "relator": float("nan")}, {"ementa": "Outra.", "data": float("nan")}]
    for content in (json.dumps(rows), "\n".join(map(json.dumps, rows))):
        assert [record.fields for record in read(content)] == [{"ementa": row["ementa"]} for row in rows]


@pytest.mark.parametrize(
    "content",
    [
        '"cod";"teor_x"\n"1";"Penhora, arresto, sequestro, e mais"\n',
        "cod;teor_x\n1;Penhora, arresto, sequestro, e mais\n",
        "Relatório\ncod,teor_x\n1,Penhora\n",
        '[{"cod": 1, "teor_x": "Penhora"}]',
    ],
)
def test_the_columns_of_a_file_with_no_known_name_can_be_chosen_by_hand(tmp_path, content):
    (tmp_path / "file").write_text(content)
    assert column_names(tmp_path / "file") == ["cod", "teor_x"]

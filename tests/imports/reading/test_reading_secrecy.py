import io
import json
import zipfile

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from verbetacao.core.errors import UserError
from verbetacao.imports.reading.files import examine
from verbetacao.imports.reading.options import Options

NAMES = [
    "Segredo de Justiça (S/N)",
    "sigilosa",
    "grau_sigilo",
    "st_segredo_justica",
    "Segredo judicial",
    "justice_secret",
    "IndSegJust",
    "nivel_sigilo_processo",
    "FLSIGILO",
    "isConfidential",
    "Tramita em segredo? (sim/não)",
]


@pytest.fixture
def read(tmp_path):
    def fields(content, **options):
        path = tmp_path / "file"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return [record.fields for record in examine(path, Options(**options))]

    return fields


def secrecy(decisions):
    return [bool(fields.get("secret")) for fields in decisions]


@given(
    name=st.sampled_from(NAMES),
    yes=st.sampled_from(
        [True, 1, 5, "S", "True", "#N/A", "#REF!", "?", ["sim"], {"codigo": 2}, {"descricao": "Segredo"}]
    ),
    no=st.sampled_from(
        [False, 0, None, "", "Não", "0 - Público", "sem segredo de justiça", [], {"descricao": "Público", "id": 3}]
    ),
    wrappers=st.lists(st.sampled_from(["processo", "dados", "list"]), max_size=4),
    as_text=st.booleans(),
)
def test_any_name_that_speaks_of_secrecy_counts_at_any_depth(read, name, yes, no, wrappers, as_text):
    def line(value):
        inner = {name: value}
        for wrapper in wrappers:
            inner = {"itens": [inner]} if wrapper == "list" else {wrapper: inner}
        cells = {key: json.dumps(cell) if as_text and wrappers else cell for key, cell in inner.items()}
        return json.dumps({"ementa": "Texto.", "secretaria": "1ª Vara"} | cells)

    assert secrecy(read(f"{line(yes)}\n{line(no)}")) == [True, False]


def test_a_name_that_denies_secrecy_is_read_the_other_way(read):
    assert secrecy(read("ementa;sem_sigilo\nUma;sim\nOutra;não\n")) == [False, True]


@pytest.mark.parametrize(
    "document",
    [
        {"segredoJustica": True, "acordaos": [{"ementa": "Uma"}, {"ementa": "Outra", "segredoJustica": False}]},
        {"processo": {"nivelSigilo": 1}, "dados": {"acordaos": [{"ementa": "Uma"}, {"ementa": "Outra"}]}},
        [{"sigilo": 1, "_source": {"ementa": text, "sigilo": 0}} for text in ("Uma", "Outra")],
    ],
)
def test_what_is_said_around_the_records_counts_for_them(read, document):
    assert secrecy(read(json.dumps(document, indent=1))) == [True, True]


def test_a_count_of_hits_by_secrecy_seals_nothing(read):
    document = {"aggregations": {"sigilo": {"buckets": [1, 2]}}, "hits": [{"ementa": "Uma"}, {"ementa": "Outra"}]}
    assert secrecy(read(json.dumps(document, indent=1))) == [False, False]


def test_the_user_can_choose_the_column_or_none(read):
    content = "ementa;quebra_de_sigilo;oculto\nUma;sim;não\nOutra;não;sim\n"
    chosen = [secrecy(read(content, columns=columns)) for columns in ({}, {"secret": "oculto"}, {"secret": ""})]
    assert chosen == [[True, False], [False, True], [False, False]]


def test_a_file_whose_ementas_are_not_recognised_is_not_taken_for_one_of_seals(read):
    with pytest.raises(UserError, match="No column looks like the ementa"):
        read(f"id;sigilo;teor\n1;sim;{'Texto longo. ' * 30}\n")


def as_xlsx():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.merge_range(0, 0, 0, 2, "Ementário")
        sheet.write_row(1, 0, ["tribunal", "sigilo", "ementa"])
        sheet.write_column(2, 2, list("ABCDE"))
        sheet.merge_range(2, 0, 6, 0, "TJSP")
        sheet.merge_range(2, 1, 4, 1, "Sim")
        sheet.write_formula(5, 1, "=#REF!", None, "#REF!")
    return content.getvalue()


def as_ods():
    def cell(text, more=""):
        return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'

    covered = "<table:covered-table-cell/>"
    rows = [
        cell("tribunal") + cell("sigilo") + cell("ementa"),
        cell("TJSP", 'table:number-rows-spanned="5"') + cell("Sim", 'table:number-rows-spanned="3"') + cell("A"),
        *('<table:covered-table-cell table:number-columns-repeated="2"/>' + cell(text) for text in "BC"),
        covered + cell("#REF!") + cell("D"),
        covered + "<table:table-cell/>" + cell("E"),
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    empty = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    table = empty + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    sheet = f'<table:table table:name="A">{table}</table:table>'
    body = f"<office:body><office:spreadsheet>{sheet}</office:spreadsheet></office:body>"
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f"<office:document-content {spaces}>{body}</office:document-content>")
    return content.getvalue()


@pytest.mark.parametrize("make", [as_xlsx, as_ods])
def test_a_merged_cell_counts_for_every_row_and_an_error_is_no_no(read, make):
    decisions = read(make())
    assert secrecy(decisions) == [True, True, True, True, False]
    assert [(fields["tribunal"], fields["ementa"]) for fields in decisions] == [("TJSP", text) for text in "ABCDE"]


def test_an_error_in_any_other_cell_is_no_value(read):
    assert read("ementa;relator;processo\nTexto;#REF!;#NOME?\n") == [{"ementa": "Texto"}]


@pytest.mark.parametrize(
    ("name", "secret", "public"),
    [
        ("sigilo", "Não público", "Público (sem sigilo)"),
        ("Com/sem segredo de justiça", "Sim", "Não"),
        ("Publicidade", "Segredo de justiça", "Não sigiloso"),
        ("nivel_acesso", "Sigiloso", "Geral"),
        ("is_public", "false", "true"),
        ("Restrito", "S", "N"),
    ],
)
def test_other_ways_of_saying_it(read, name, secret, public):
    assert secrecy(read(f"ementa;{name}\nUma;{secret}\nOutra;{public}\n")) == [True, False]


def test_secrecy_as_a_subject_is_not_the_decisions_own(read):
    ementa = "Texto longo o bastante para não ser a verbetação."
    content = f"ementa;assunto;verbetes\n{ementa};Segredo de justiça;Segredo de justiça\n"
    assert secrecy(read(content)) == [False]


def test_a_deeply_nested_cell_is_read_like_any_other(read):
    cell = '{"sigilo": ' * 600 + "1" + "}" * 600
    assert secrecy(read(json.dumps({"ementa": "Texto", "dados": cell}))) == [True]

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.headers.grammar import Style, distinct, parse, write

LABELS = st.sampled_from(
    [
        "Penhora",
        "Terceiro de boa-fé",
        "Art. 213 da Lei n. 6.015/73",
        "Súmula 340",
        "Bens de S.A.",
        "1º Registro",
        "Proc. CG 1.234/98",
        "Art. 1.647, I, do CC",
        "Prazo (art. 5; art. 6)",
        "ITBI",
        "Decreto-Lei 58/37",
        "Anexo I",
    ]
)


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        (
            "Alienação fiduciária. Devedor – intimação pessoal.",
            [["Alienação fiduciária"], ["Devedor", "intimação pessoal"]],
        ),
        ("Compra e venda - fração ideal. Boa-fé", [["Compra e venda", "fração ideal"], ["Boa-fé"]]),
        ("Hipoteca.Cancelamento.  Perempção..", [["Hipoteca"], ["Cancelamento"], ["Perempção"]]),
        ("Bens a S.A. fechada. ITBI.", [["Bens a S.A. fechada"], ["ITBI"]]),
        ("Provimento n.º 12/2012. Fls. 3.", [["Provimento n.º 12/2012"], ["Fls. 3"]]),
        ("Sociedade Ltda. Registro. TJ/AL. Custas", [["Sociedade Ltda"], ["Registro"], ["TJ/AL"], ["Custas"]]),
        ("Penhora \x96 averbação. PENHORA — averbacao.", [["Penhora", "averbação"]]),
        ("<p>Doação.&nbsp;Cl&aacute;usula.</p>\\n", [["Doação"], ["Cláusula"]]),
        ("PENHORA; FIADOR\nBEM DE FAMÍLIA", [["PENHORA"], ["FIADOR"], ["BEM DE FAMÍLIA"]]),
        (" . – ; ", []),
    ],
)
def test_headers_parse_into_groups(text, groups):
    assert parse(text) == groups


def test_commas_separate_only_when_asked_and_never_inside_a_reference():
    assert parse("Penhora, Art. 5, II, Fiador", commas=True) == [["Penhora"], ["Art. 5, II"], ["Fiador"]]
    assert parse("Penhora, Fiador") == [["Penhora, Fiador"]]


@given(st.lists(st.lists(LABELS, min_size=1, max_size=3), max_size=5))
def test_a_written_header_parses_back(groups):
    assert parse(write(distinct(groups))) == distinct(groups)


@given(st.text(st.sampled_from("abcN1 .;-–()\n"), max_size=60))
def test_parsing_invents_nothing_and_leaves_no_empty_label(text):
    labels = [label for group in parse(text) for label in group]
    assert all(label in " ".join(text.split()) and any(map(str.isalnum, label)) for label in labels)


def test_each_style_has_its_own_punctuation():
    groups = [["penhora"], ["Devedor", "intimação"]]
    assert [write(groups, style) for style in Style] == [
        "Penhora. Devedor – intimação.",
        "PENHORA. DEVEDOR – INTIMAÇÃO.",
        "PENHORA – DEVEDOR – INTIMAÇÃO.",
        "PENHORA. DEVEDOR. INTIMAÇÃO.",
    ]

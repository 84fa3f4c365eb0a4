import pytest

from ontology.headers.headnote import cut

BODY = "recusa do registro foi mantida porque o título não descreve o imóvel."


@pytest.mark.parametrize(
    ("top", "opening"),
    [
        ("DÚVIDA. ART. 5º DA LEI Nº 6.015/73. ", "A "),
        ("EMENTA: DÚVIDA. ART. 5º DA\nLEI Nº 6.015/73.\n", "1. O STF e a "),
        ("E M E N T A – DÚVIDA. ART. 5º DA LEI Nº 6.015/73 - ", "I - A "),
        ("Ementa: Dúvida. Art. 5º da Lei nº 6.015/73. ", "I. Caso em exame 1. A "),
    ],
)
def test_the_header_is_cut_from_the_top(top, opening):
    groups, start = cut(top + opening + BODY)
    assert [[label.upper() for label in group] for group in groups] == [["DÚVIDA"], ["ART. 5º DA LEI Nº 6.015/73"]]
    assert start == len(top)


@pytest.mark.parametrize(
    "ementa",
    [
        f"A {BODY}",
        "DÚVIDA. RECURSO NEGADO.",
        "DÚVIDA. RECURSO. Negado.",
        f"DÚVIDA. A {BODY}",
        f"AGRAVO – FALÊNCIA – Empresa aérea – A {BODY}",
        f"Dúvida. Registro. Isso não se aplica ao caso em exame, pois a {BODY}",
    ],
)
def test_what_has_no_clean_cut_is_left_alone(ementa):
    assert cut(ementa) is None

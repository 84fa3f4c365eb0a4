import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.text.cleaning import clean
from ontology.text.folding import fold, label_key
from ontology.text.paragraphs import paragraphed
from ontology.text.stemming import stem


@pytest.mark.parametrize(
    ("dirty", "tidy"),
    [
        ("<p>N&atilde;o consta.&nbsp;Procedente.</p>", "Não consta. Procedente."),
        ("Primeiro.\\nSegundo./p>", "Primeiro.\nSegundo."),
        ("O \\'termo\\' \x96 recusado", "O 'termo' – recusado"),
        ("Área < 2 ha e testada > 10 m, de <nome omitido>", "Área < 2 ha e testada > 10 m, de <nome omitido>"),
        ("<script>alert(1)</script>Penhora", "Penhora"),
        ("&amp;lt;b&amp;gt;Penhora&amp;lt;/b&amp;gt;", "Penhora"),
        ("AverbaÃ§Ã£o. NÃO & SIM &copy", "Averbação. NÃO & SIM &copy"),
        ("Doac\u0327a\u0303o\x00", "Doação"),
    ],
)
def test_debris_is_removed_and_text_is_not(dirty, tidy):
    assert clean(dirty) == tidy


@given(
    st.lists(
        st.sampled_from(["<p>", "</b>", "&amp;", "lt;", "&", "<", ">", "\\", "n", " ", "\r", "é", "\x96", "/p>"]),
        max_size=12,
    )
)
def test_cleaning_twice_is_cleaning_once(pieces):
    once = clean("".join(pieces))
    assert clean(once) == once


def test_labels_that_differ_in_case_accents_spacing_or_punctuation_share_a_key():
    assert len({label_key(each) for each in ("Boa-fé", "BOA FE", "boafé", " boa–fé. ")}) == 1
    assert label_key("Lei n.º 6.015") == label_key("lei n 6015")


def test_numbers_stay_apart():
    assert label_key("Art. 12, § 3") != label_key("Art. 123")


@pytest.mark.parametrize(
    "family", [("licitação", "licitacoes"), ("acção", "ações"), ("imóvel", "imoveis"), ("facto", "fatos")]
)
def test_spellings_and_plurals_share_a_stem(family):
    assert len({stem(fold(word)) for word in family}) == 1


@pytest.mark.parametrize(
    "expected",
    [
        "1. Cabe agravo.\n2. Viola o art. 3. Precedentes.\n3. Recurso provido.",
        "I - A posse é velha;\nII - O prazo é de 5. Anos depois, cessa.",
        "PENHORA.\nI. CASO EM EXAME\n1. Agravo interno.\nII. QUESTÃO EM DISCUSSÃO.\n2. Saber se cabe.",
        "Aplica-se a Súmula. 7. Recurso desprovido.",
    ],
)
def test_numbered_points_become_paragraphs(expected):
    assert paragraphed(re.sub(r"(?<=[.;])\n", " ", expected)) == expected


def test_a_line_broken_in_mid_sentence_is_joined():
    assert paragraphed("Devem baixar\nà Relação, para\na) prova") == "Devem baixar à Relação, para\na) prova"


@given(st.lists(st.sampled_from(["1.", "2.", "3)", "I -", "II.", "VV.", "art.", "Fim.", "a", "\n", ""])).map(" ".join))
def test_paragraphs_change_only_spaces(text):
    assert paragraphed(text).replace("\n", " ") == text.replace("\n", " ")


@pytest.mark.parametrize(
    ("written", "cleaned"),
    [
        ("IRMÃ&nbsp;do autor", "IRMÃ do autor"),
        ("IRMÃ\xa0do autor", "IRMÃ do autor"),
        ("«IRMÃ»", "«IRMÃ»"),
        ("A LÃ® e a MAÇÃ¹", "A LÃ® e a MAÇÃ¹"),
        ("\x93IRMÃ\x94 e IRMÃ\x96 herdeira", "“IRMÃ” e IRMÃ– herdeira"),
        ("«IRMÃ» e a aÃ§Ã£o", "«IRMÃ» e a ação"),
        ("SÃ³ a AVÃ“ vai Ã\xa0 AÃ‡ÃƒO de boa-fÃ©", "Só a AVÓ vai à AÇÃO de boa-fé"),
        ("A&CCEDIL;&ATILDE;O&NBSP;N&ORDM; 1 &AMP; &NADA;", "AÇÃO Nº 1 & &NADA;"),
    ],
)
def test_right_portuguese_is_kept_and_only_a_wrong_encoding_is_mended(written, cleaned):
    assert clean(written) == cleaned

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.text.cleaning import clean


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

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.text.paragraphs import paragraphed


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

import pytest

from ontology.text import rslp


@pytest.mark.parametrize(
    ("word", "stem"),
    [
        ("averbações", "averb"),
        ("hipotecária", "hipotecár"),
        ("judicialmente", "judic"),
        ("registrar", "registr"),
        ("lápis", "lápis"),
    ],
)
def test_rslp_applies_its_steps_and_exceptions(word, stem):
    assert rslp.stem(word) == stem

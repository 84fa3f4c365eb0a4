import pytest

from ontology.text.folding import fold
from ontology.text.stemming import stem


@pytest.mark.parametrize(
    "family", [("licitação", "licitacoes"), ("acção", "ações"), ("imóvel", "imoveis"), ("facto", "fatos")]
)
def test_spellings_and_plurals_share_a_stem(family):
    assert len({stem(fold(word)) for word in family}) == 1

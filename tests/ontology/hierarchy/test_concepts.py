import pytest

from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.occurrences import Occurrences

LISTS = WordLists()


def test_concepts_keep_expressions_and_drop_stop_words_numbers_and_places():
    assert list(LISTS.concepts("Terceiro de BOA-FÉ, art. 5º, XII, em São Paulo").values()) == ["terceiro", "boa-fé"]


def test_stem_exceptions_part_and_join_words():
    assert LISTS.concepts("casamento").keys() != LISTS.concepts("caso").keys()
    assert LISTS.concepts("herança").keys() == LISTS.concepts("Herdeiros").keys()
    assert LISTS.concepts("PRESCRICAO").keys() == LISTS.concepts("prescrições").keys()


@pytest.mark.parametrize(
    ("labels", "words"),
    [(["ITBI", "Posse", "Penhora"], {"ITBI", "posse", "penhora"}), (["CPC", "POSSE"], {"CPC", "posse"})],
)
def test_acronyms_keep_their_capitals(labels, words):
    assert set(Occurrences.count([range(len(labels))], dict(enumerate(labels)), WordLists()).words) == words

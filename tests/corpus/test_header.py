import pytest
from hypothesis import given
from hypothesis import strategies as st

from verbetacao.corpus.header import Entry, Header, as_qualifier

entries = st.builds(Entry, st.integers(1, 5), st.booleans(), st.text(max_size=5))
headers = st.lists(entries, max_size=8).map(Header)


@given(headers)
def test_a_header_comes_back_from_json_as_it_was(header):
    assert Header.from_json(header.to_json()) == header


def test_a_header_is_stored_in_the_released_form():
    stored = [[7, False, "Penhora"], [9, True, "intimação"]]
    header = Header.from_json(stored)
    assert header[1] == Entry(verbete_id=9, qualifies=True, typed="intimação")
    assert header.to_json() == stored


def test_a_released_suggestion_has_no_typed_spellings_and_still_opens():
    assert Header.from_json([[7, False], [9, True]]) == (Entry(7), Entry(9, qualifies=True))


@given(headers)
def test_dropping_repeats_loses_no_verbete_and_settles_at_once(header):
    tidied = header.without_repeats()
    assert tidied.verbete_ids == header.verbete_ids
    assert tidied.without_repeats() == tidied
    assert not tidied or not tidied[0].qualifies


@pytest.mark.parametrize(
    ("label", "typed", "written"),
    [
        ("Intimação pessoal", "", "intimação pessoal"),
        ("Intimação pessoal", "Intimação pessoal", "Intimação pessoal"),
        ("Código Civil", "", "Código Civil"),
        ("Código Civil", "código civil", "código Civil"),
        ("Art. 12", "", "Art. 12"),
        ("ITBI", "itbi", "ITBI"),
    ],
)
def test_a_qualifier_keeps_the_case_that_it_was_typed_in(label, typed, written):
    assert as_qualifier(label, typed) == written

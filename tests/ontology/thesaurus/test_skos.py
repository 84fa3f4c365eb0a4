from hypothesis import given
from hypothesis import strategies as st

from ontology.thesaurus.skos import without_cycles


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=15))
def test_broader_links_never_form_a_cycle(links):
    added, dropped = without_cycles([], links)
    assert {*added, *dropped} == {*links}
    while added:
        leaves = {narrower for narrower, _ in added} - {broader for _, broader in added}
        assert leaves
        added = [link for link in added if link[0] not in leaves]

from hypothesis import given
from hypothesis import strategies as st

from ontology.text.resemblance import SHORTEST_NEAR, Resemblance, resemblance, sketch

texts = st.lists(st.integers(0, 9999).map("w{}".format), min_size=SHORTEST_NEAR + 1, max_size=80, unique=True)


@given(text=texts, place=st.integers(0, 80), removed=st.integers(0, 1), added=st.sampled_from([[], ["nova"]]))
def test_a_text_with_one_word_changed_is_near_and_shares_a_key(text, place, removed, added):
    place %= len(text)
    changed = text[:place] + added + text[place + removed :]
    assert resemblance(text, changed) == resemblance(changed, text) >= Resemblance.NEAR
    assert set(sketch(text)) & set(sketch(changed))


@given(text=texts)
def test_a_text_with_every_third_word_changed_is_another(text):
    changed = [word if place % 3 else f"outra{place}" for place, word in enumerate(text)]
    assert resemblance(text, changed) == Resemblance.OTHER


def test_a_long_text_inside_another_is_part_of_it_and_a_short_one_is_not():
    text = [f"w{number}" for number in range(60)]
    assert [resemblance(text[:length], text) for length in (30, 10)] == [Resemblance.PART, Resemblance.OTHER]

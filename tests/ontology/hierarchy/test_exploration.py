from ontology.hierarchy.exploration import explore


def test_the_exploration_counts_what_the_paper_did():
    decisions = [("Penhora de bem.", ["Penhora", "Fiador"])] * 4 + [("Outra coisa.", ["Fiador", "Penhora"])]
    found = explore(decisions, uses=[5, 5, 1])
    assert found.sizes["2"] == 5
    assert found.presence["40–59"] == 4
    assert found.presence["0–19"] == 1
    assert found.order["80–89"] == 1
    assert found.frequencies["5–9"] == 2

from copy import deepcopy
from dataclasses import replace
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.headers.grammar import parse
from ontology.hierarchy.adjustment import TooLittleError, adjust
from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.occurrences import Occurrences
from ontology.hierarchy.parameters import Parameters
from ontology.hierarchy.succession import inherit
from ontology.hierarchy.tree import CycleError, Tree
from tests.support import demo_rows

LISTS = WordLists()
ACTIONS = st.sampled_from(["move", "under", "merge", "split", "rename", "create", "delete", "cluster"])


def counted(headers):
    labels = dict(enumerate({label: None for header in headers for label in header}))
    ids = {label: number for number, label in labels.items()}
    return Occurrences.count([[ids[label] for label in header] for header in headers], labels, LISTS)


@pytest.fixture(scope="module")
def trees():
    found = counted([[label for group in parse(row["verbetacao"]) for label in group] for row in demo_rows()])
    settings = [
        Parameters(),
        Parameters(categories=4),
        Parameters("dataset-1", min_occurrences=8, restarts=2),
        Parameters(parent_share=0.2, parent_lift=0),
    ]
    return [adjust(found, LISTS, each).tree for each in settings]


def test_the_papers_steps_on_a_small_case():
    headers = (
        [["Penhora"]] * 6 + [["Penhora salarial"]] * 5 + [["Doação"]] * 9 + [["Usufruto"]] * 5 + [["Raridade"]] * 4
    )
    asked = Parameters("dataset-1", categories=2, min_occurrences=5, grouping_threshold=6)
    tree = adjust(counted(headers), LISTS, asked).tree
    by_word = {concept.word: concept for concept in tree.concepts.values()}
    assert set(by_word) == {"penhora", "salarial", "doação", "usufruto"}
    assert tree.concepts[by_word["salarial"].parent].word == "penhora"
    assert [name for _, name in tree.by_name()] == ["Doação", "Outros", "Penhora"]
    assert tree.place("Verba salarial") == tree.place("Penhoras") != tree.place("Usufruto")
    dropped = adjust(counted(headers), LISTS, replace(asked, variant="dataset-2")).tree
    assert dropped.place("Usufruto") == set()


def test_too_few_headers_are_refused():
    with pytest.raises(TooLittleError):
        adjust(counted([["Penhora"]]), LISTS, Parameters())


def test_clustering_the_same_archive_again_keeps_every_id(trees):
    old = inherit(trees[0], Tree(last_id=100))
    assert inherit(trees[0], old) == old == Tree.from_json(old.to_json())


def assert_admins_work_is_kept(old, new):
    for key, concept in old.concepts.items():
        if concept.pinned:
            assert new.concepts[key].parent == concept.parent
            assert new.concepts[key].category == concept.category
    for category_id, category in old.categories.items():
        if category.named_by_admin:
            assert new.categories[category_id].name == category.name


def assert_is_a_forest(tree):
    for key in tree.concepts:
        assert len(list(islice(tree.path(key), 500))) < 500
        assert tree.category_of(key) in (None, *tree.categories)


@given(st.lists(st.tuples(ACTIONS, st.integers(0, 99), st.integers(0, 99)), max_size=14))
def test_no_edits_make_a_cycle_and_clustering_keeps_what_admins_did(trees, steps):
    tree = deepcopy(trees[0])
    for action, one, other in steps:
        keys = list(tree.concepts)
        ids = list(tree.categories) or [tree.create("Só")]
        key = keys[one % 12]
        category = ids[one % len(ids)]
        target = ids[other % len(ids)]
        match action:
            case "move":
                tree.move(key, target)
            case "under":
                parent = keys[other % 24]
                try:
                    tree.move(key, parent=parent)
                except CycleError:
                    assert key in tree.path(parent)
            case "merge":
                tree.merge(category, target)
                assert tree.heir(category) == target
            case "split":
                tree.split(category, tree.roots(category)[:1])
                assert tree.heir(category) is None
            case "cluster":
                old = tree
                tree = inherit(trees[other % len(trees)], old)
                assert_admins_work_is_kept(old, tree)
            case "rename":
                tree.rename(category, f"Nome {other}")
            case "create":
                tree.create("Nova")
            case "delete":
                tree.delete(category)
        assert_is_a_forest(tree)

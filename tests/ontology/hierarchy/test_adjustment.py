from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontology.headers.grammar import parse
from ontology.hierarchy.adjustment import TooLittleError, adjust
from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.exploration import explore
from ontology.hierarchy.occurrences import Occurrences
from ontology.hierarchy.parameters import Parameters
from ontology.hierarchy.succession import inherit
from ontology.hierarchy.tree import CycleError, Tree
from ontology.text import rslp
from ontology.thesaurus import duplicates
from ontology.thesaurus.skos import without_cycles
from tests.support import demo_rows

LISTS = WordLists()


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


def test_concepts_keep_expressions_and_drop_stop_words_numbers_and_places():
    assert list(LISTS.concepts("Terceiro de BOA-FÉ, art. 5º, XII, em São Paulo").values()) == ["terceiro", "boa-fé"]


def test_stem_exceptions_part_and_join_words():
    assert LISTS.concepts("casamento").keys() != LISTS.concepts("caso").keys()
    assert LISTS.concepts("herança").keys() == LISTS.concepts("Herdeiros").keys()
    assert LISTS.concepts("PRESCRICAO").keys() == LISTS.concepts("prescrições").keys()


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
    dropped = adjust(counted(headers), LISTS, Parameters(**vars(asked) | {"variant": "dataset-2"})).tree
    assert dropped.place("Usufruto") == set()


def test_too_few_headers_are_refused():
    with pytest.raises(TooLittleError):
        adjust(counted([["Penhora"]]), LISTS, Parameters())


def test_clustering_the_same_archive_again_keeps_every_id(trees):
    old = inherit(trees[0], Tree(last_id=100))
    assert inherit(trees[0], old) == old == Tree.from_json(old.to_json())


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["move", "under", "merge", "split", "rename", "create", "delete", "cluster"]),
            st.integers(0, 99),
            st.integers(0, 99),
        ),
        max_size=14,
    )
)
def test_no_edits_make_a_cycle_and_clustering_keeps_what_admins_did(trees, steps):
    tree = deepcopy(trees[0])
    for action, one, other in steps:
        keys = list(tree.concepts)
        ids = list(tree.categories) or [tree.create("Só")]
        key = keys[one % 12]
        category = ids[one % len(ids)]
        target = ids[other % len(ids)]
        if action == "move":
            tree.move(key, target)
        elif action == "under":
            try:
                tree.move(key, parent=keys[other % 24])
            except CycleError:
                assert key in tree.path(keys[other % 24])
        elif action == "merge":
            tree.merge(category, target)
            assert tree.heir(category) == target
        elif action == "split":
            tree.split(category, tree.roots(category)[:1])
            assert tree.heir(category) is None
        elif action == "cluster":
            old = tree
            tree = inherit(trees[other % len(trees)], tree)
            for name, concept in old.concepts.items():
                assert not concept.pinned or (tree.concepts[name].parent, tree.concepts[name].category) == (
                    concept.parent,
                    concept.category,
                )
            assert all(
                tree.categories[number].name == each.name for number, each in old.categories.items() if each.named
            )
        elif action == "rename":
            tree.rename(category, f"Nome {other}")
        else:
            tree.create("Nova") if action == "create" else tree.delete(category)
        for name in tree.concepts:
            assert len([above for above, _ in zip(tree.path(name), range(500), strict=False)]) < 500
            assert tree.category_of(name) in (None, *tree.categories)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=15))
def test_broader_links_never_form_a_cycle(links):
    added, dropped = without_cycles([], links)
    assert {*added, *dropped} == {*links}
    while added:
        leaves = {narrower for narrower, _ in added} - {broader for _, broader in added}
        assert leaves
        added = [link for link in added if link[0] not in leaves]


def proposed(*labels):
    filler = [
        f"{word} {number}"
        for word in ("impossibilidade", "desprovido", "legalidade", "prescrição")
        for number in range(9)
    ]
    labels = dict(enumerate([*labels, *filler]))
    return [pair.reason for pair in duplicates.find(labels, dict.fromkeys(labels, 1))]


@pytest.mark.parametrize(
    ("one", "other", "reason"),
    [
        ("Danos morais", "Dano moral", "plural"),
        ("Acção", "Ação", "spelling"),
        ("Impossiblidade", "Impossibilidade", "spelling"),
        ("Art. 5 da CF", "Artigo 5º da Constituição Federal", "abbreviation"),
        ("Perda do objeto", "Perda de objeto", "links"),
        ("Ordem denegada", "Denegada a ordem", "order"),
    ],
)
def test_probable_duplicates_are_proposed(one, other, reason):
    assert proposed(one, other) == [reason]


@pytest.mark.parametrize(
    "pair",
    [("RECURSO PROVIDO", "RECURSO DESPROVIDO"), ("Recurso provido", "Recurso não provido"), ("Legalidade", "Ilegalidade"),
     ("Art. 121", "Art. 122"), ("Art. 5 da Lei 7", "Art. 7 da Lei 5"), ("Art. 5, a", "Art. 5, e"), ("Inciso I", "Inciso II"),
     ("Com justa causa", "Sem justa causa"), ("Prescrição", "Proscrição"), ("pais", "país")],
)  # fmt: skip
def test_opposites_and_different_numbers_are_never_proposed(pair):
    assert proposed(*pair) == []


def test_the_exploration_counts_what_the_paper_did():
    found = explore(
        [("Penhora de bem.", ["Penhora", "Fiador"])] * 4 + [("Outra coisa.", ["Fiador", "Penhora"])], [5, 5, 1]
    )
    assert (
        found.sizes["2"],
        found.presence["40–59"],
        found.presence["0–19"],
        found.order["80–89"],
        found.frequencies["5–9"],
    ) == (5, 4, 1, 1, 2)


@pytest.mark.parametrize(
    ("labels", "words"),
    [(["ITBI", "Posse", "Penhora"], {"ITBI", "posse", "penhora"}), (["CPC", "POSSE"], {"CPC", "posse"})],
)
def test_acronyms_keep_their_capitals(labels, words):
    assert set(Occurrences.count([range(len(labels))], dict(enumerate(labels)), WordLists()).words) == words

from dataclasses import dataclass

import pytest

from tests.support import decision, edit_tree, row
from verbetacao.corpus.models import PUBLISHED, Acordao
from verbetacao.corpus.verbetes.models import Verbete
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.hierarchy import categories as interface
from verbetacao.hierarchy import placement
from verbetacao.hierarchy.categories import Categories, NoCategories
from verbetacao.hierarchy.measuring.differences import changed_decisions


@dataclass(frozen=True, eq=False)
class ListedCategories(Categories):
    """Each verbete is in the categories that somebody listed for it, whatever its words."""

    listed: dict

    def of_verbete(self, verbete_id):
        return frozenset(self.listed.get(verbete_id, ()))

    def of_new_label(self, label):
        return frozenset()


def judge(acordao, verdicts):
    stored = {str(category_id): accepted for category_id, accepted in verdicts.items()}
    Acordao.objects.filter(pk=acordao.pk).update(category_verdicts=stored)


def assert_all_forms_agree(categories):
    category_ids = list(categories.names)
    matrix = categories.matrix(category_ids).toarray()
    for verbete_id in categories.vocabulary.verbetes:
        in_matrix = {category_id for category_id, entry in zip(category_ids, matrix[verbete_id], strict=True) if entry}
        assert in_matrix == categories.of_verbete(verbete_id)

    acordaos = Acordao.objects.filter(PUBLISHED)
    in_python = {
        acordao.pk: categories.of_decision(acordao.verbete_ids, acordao.category_verdicts) for acordao in acordaos
    }
    for category_id in category_ids:
        in_sql = set(acordaos.filter(categories.decisions_in(category_id)).values_list("pk", flat=True))
        assert in_sql == {pk for pk, found in in_python.items() if category_id in found} != set()


def test_python_sql_and_the_matrix_agree_on_a_tree_of_stems(published, monkeypatch):
    merged, kept, dissolved, other = list(published.tree.categories)[:4]
    verdicts = [{merged: False}, {merged: True, kept: False}, {dissolved: True}, {other: False}, {other: True}]
    for place, acordao in enumerate(Acordao.objects.filter(PUBLISHED).order_by("pk")[:100]):
        judge(acordao, verdicts[place % len(verdicts)])

    def reshape(tree):
        tree.merge(merged, kept)
        tree.delete(dissolved)

    edit_tree(published.id, reshape)
    categories = placement.working_categories(current_vocabulary())
    assert_all_forms_agree(categories)
    monkeypatch.setattr(interface, "MANY_VERBETES", 0)  # the SQL for a large category
    assert_all_forms_agree(categories)


@pytest.fixture
def listed(load):
    load(row(1, "Penhora"), row(2, "Penhora salarial"), row(3, "Penhora. Doação"), row(4, "Doação"))
    ids = dict(Verbete.objects.values_list("label", "pk"))
    return ListedCategories(
        version_id=1,
        names={1: "Civil", 2: "Trabalho"},
        heirs={1: 1, 2: 2, 3: 2},
        vocabulary=current_vocabulary(),
        listed={ids["Penhora"]: [1], ids["Penhora salarial"]: [2]},
    )


def test_a_hierarchy_that_is_not_made_of_stems_need_only_place_verbetes(listed):
    judge(decision(3), {1: False, 3: True})

    def names(number):
        acordao = decision(number)
        return listed.names_of(listed.of_decision(acordao.verbete_ids, acordao.category_verdicts))

    assert [names(number) for number in (1, 2, 3, 4)] == [["Civil"], ["Trabalho"], ["Trabalho"], []]
    assert_all_forms_agree(listed)
    changed = changed_decisions(NoCategories(listed.vocabulary), listed)
    assert set(changed) == {decision(number).pk for number in (1, 2, 3)}

from importlib import import_module

from django.apps import apps
from django.db import connection

from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.tree import Category, Concept, Tree
from verbetacao.hierarchy import placement
from verbetacao.hierarchy.models import Hierarchy, Status

BY_POSITION = {
    "concepts": {
        "penhor": ["penhora", 11, None, 12, True, [0.5, -1]],
        "salar": ["salarial", 5, "penhor", None, False, None],
    },
    "categories": [[12, "Execução", True, False], [3, "Outros", False, True]],
    "lists": {"stop_words": ["de"], "expressions": ["boa-fé"], "apart": [], "together": ["pena penal"]},
    "fates": [[1, 12], [2, None]],
    "last_id": 12,
}


def test_every_tree_stored_by_position_reads_whole_and_in_order_once_migrated(db):
    versions = [
        Hierarchy.objects.create(status=status, tree=BY_POSITION, summary_json={}, built_json={}, last_id=12)
        for status in Status
    ]
    migration = import_module("verbetacao.hierarchy.migrations.0003_named_tree_fields")
    migration.name_fields(apps, connection.schema_editor())

    expected = Tree(
        concepts={
            "penhor": Concept("penhora", count=11, category=12, pinned=True, point=(0.5, -1)),
            "salar": Concept("salarial", count=5, parent="penhor"),
        },
        categories={12: Category("Execução", named_by_admin=True), 3: Category("Outros", is_others=True)},
        lists=WordLists(stop_words=("de",), expressions=("boa-fé",), apart=(), together=("pena penal",)),
        merged_into={1: 12, 2: None},
        last_id=12,
    )
    for version in versions:
        tree = placement.read_tree(version.pk)
        assert tree == expected
        assert list(tree.categories) == [12, 3]

"""Name the fields of stored trees, which were lists read by position."""

from typing import Any

from django.db import migrations

CONCEPT_FIELDS = ("word", "count", "parent", "category", "pinned", "point")
CATEGORY_FIELDS = ("name", "named_by_admin", "is_others")


def with_named_fields(tree: dict[str, Any]) -> dict[str, Any]:
    concepts = {key: dict(zip(CONCEPT_FIELDS, values, strict=True)) for key, values in tree["concepts"].items()}
    categories = {
        str(category_id): dict(zip(CATEGORY_FIELDS, values, strict=True)) for category_id, *values in tree["categories"]
    }
    return {
        "concepts": concepts,
        "categories": categories,
        "category_order": [int(category_id) for category_id in categories],
        "lists": tree["lists"],
        "merged_into": {str(category_id): target_id for category_id, target_id in tree["fates"]},
        "last_id": tree["last_id"],
    }


def name_fields(apps: Any, schema_editor: Any) -> None:
    versions = apps.get_model("curation", "Hierarchy").objects.using(schema_editor.connection.alias)
    # One at a time, since a site may keep many large trees.
    for version_id in list(versions.values_list("pk", flat=True)):
        tree = versions.values_list("tree", flat=True).get(pk=version_id)
        versions.filter(pk=version_id).update(tree=with_named_fields(tree))


class Migration(migrations.Migration):
    dependencies = [("curation", "0002_public_names")]
    operations = [migrations.RunPython(name_fields)]

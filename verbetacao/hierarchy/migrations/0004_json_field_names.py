"""Free the names `summary` and `built` for the model's typed properties. The columns keep their names."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("curation", "0003_named_tree_fields")]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("hierarchy", "summary", "summary_json"),
                migrations.AlterField("hierarchy", "summary_json", models.JSONField(db_column="summary")),
                migrations.RenameField("hierarchy", "built", "built_json"),
                migrations.AlterField("hierarchy", "built_json", models.JSONField(db_column="built")),
            ]
        )
    ]

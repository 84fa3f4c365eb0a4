import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        ("curation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Doubt",
            fields=[
                (
                    "acordao",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="corpus.acordao",
                    ),
                ),
                ("verbete_ids", django.contrib.postgres.fields.ArrayField(base_field=models.IntegerField(), size=None)),
                ("strength", models.FloatField(db_index=True)),
                ("ranked", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("transformer", models.JSONField(null=True)),
                ("paused", models.BooleanField(default=False)),
                ("min_changes", models.PositiveIntegerField(default=20)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("folder", models.CharField()),
                ("decisions", models.IntegerField()),
                ("verbetes", models.IntegerField()),
                ("last_change", models.BigIntegerField()),
                ("seconds", models.FloatField()),
                ("scores", models.JSONField()),
                ("f1_by_decision", models.JSONField()),
                ("weakest", models.JSONField(default=list)),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("first", "Put in service: there was no usable model to compare it with."),
                            ("untested", "Put in service: too few decisions to compare models, so the newest is used."),
                            ("no_worse", "Put in service: it is no worse than the model before it."),
                            (
                                "transformer",
                                "The model before it, with a transformer that improves its held-out scores.",
                            ),
                            ("worse", "Not put in service: it is clearly worse than the current model."),
                            ("paused", "Not put in service: automatic promotion is paused."),
                        ]
                    ),
                ),
                ("difference", models.FloatField(null=True)),
                ("encoder", models.CharField(default="")),
                ("transformer_folder", models.CharField(default="")),
                ("current", models.BooleanField(default=False)),
                ("served_at", models.DateTimeField(null=True)),
                ("unreadable", models.TextField(default="")),
            ],
            options={
                "ordering": ("-id",),
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("current", True)), fields=("current",), name="one_current_model"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                (
                    "acordao",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="corpus.acordao",
                    ),
                ),
                ("acordao_version", models.IntegerField()),
                ("ranked", models.JSONField()),
                ("header", models.JSONField()),
                (
                    "category_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(), default=list, size=None
                    ),
                ),
                ("categories", models.JSONField(default=list)),
                ("deep", models.BooleanField(default=False)),
                ("certainty", models.FloatField(db_index=True)),
                ("model", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="learning.modelversion")),
            ],
        ),
        migrations.CreateModel(
            name="CategoryVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("folder", models.CharField()),
                ("hierarchy", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="curation.hierarchy")),
                ("model", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="learning.modelversion")),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("model", "hierarchy"), name="one_fit_a_hierarchy")],
            },
        ),
    ]

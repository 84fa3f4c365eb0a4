import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.db.models.deletion
import django.db.models.manager
import django.utils.timezone
import uuid
import verbetacao.database
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Acordao",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uuid", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("source_id", models.CharField(blank=True, default="", verbose_name="Id at the source")),
                ("tribunal", models.CharField(blank=True, default="", verbose_name="Court")),
                ("orgao", models.CharField(blank=True, default="", verbose_name="Panel")),
                ("relator", models.CharField(blank=True, default="", verbose_name="Rapporteur")),
                ("processo", models.CharField(blank=True, default="", verbose_name="Process number")),
                ("data", models.DateField(blank=True, null=True, verbose_name="Date")),
                ("url", models.CharField(blank=True, default="", verbose_name="Link to the full text")),
                ("ementa", models.TextField(verbose_name="Ementa")),
                ("body_start", models.IntegerField(default=0)),
                ("header", models.JSONField(default=list, verbose_name="Header")),
                (
                    "verbete_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(), default=list, size=None
                    ),
                ),
                (
                    "rejected_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(), default=list, size=None
                    ),
                ),
                ("category_verdicts", models.JSONField(default=dict, verbose_name="Categories")),
                (
                    "provenance",
                    models.CharField(
                        choices=[
                            ("", "Awaiting review"),
                            ("imported", "Imported"),
                            ("ementa", "Taken from the ementa"),
                            ("reviewed", "Approved by an editor"),
                        ],
                        default="",
                    ),
                ),
                ("secret", models.BooleanField(default=False, verbose_name="Under judicial secrecy")),
                ("withdrawn", models.BooleanField(default=False, verbose_name="Withdrawn")),
                ("discarded", models.BooleanField(default=False)),
                (
                    "edited_fields",
                    django.contrib.postgres.fields.ArrayField(base_field=models.CharField(), default=list, size=None),
                ),
                ("version", models.IntegerField(default=0)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            managers=[
                ("everything", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
            ],
        ),
        migrations.CreateModel(
            name="Preferences",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "header_style",
                    models.CharField(
                        choices=[
                            ("kollemata", "Penhora. Devedor – intimação. (Kollemata)"),
                            ("upper", "PENHORA. DEVEDOR – INTIMAÇÃO."),
                            ("dashes", "PENHORA – DEVEDOR – INTIMAÇÃO."),
                            ("cnj", "PENHORA. DEVEDOR. INTIMAÇÃO. (CNJ)"),
                        ],
                        default="kollemata",
                        verbose_name="Header style",
                    ),
                ),
                (
                    "exported_columns",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("import", "Imported"),
                            ("create", "Created"),
                            ("approve", "Header approved"),
                            ("correct", "Details corrected"),
                            ("restore", "Earlier header restored"),
                            ("reopen", "Sent back to review"),
                            ("vocabulary", "Vocabulary edited"),
                            ("undo", "Undone"),
                        ]
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("before", models.JSONField()),
                ("after", models.JSONField()),
                ("details", models.JSONField(decoder=verbetacao.database.CellDecoder, default=dict)),
                ("batch", models.CharField(default="")),
            ],
            options={
                "ordering": ("-id",),
            },
        ),
        migrations.CreateModel(
            name="Spelling",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                ("key", models.TextField()),
                ("uses", models.IntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Verbete",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("label", models.TextField()),
                ("key", models.TextField()),
                ("named", models.BooleanField(default=False)),
                ("listed", models.BooleanField(default=False)),
                ("confirmed", models.BooleanField(default=True)),
                ("retired", models.BooleanField(default=False)),
                (
                    "successors",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.IntegerField(), default=list, size=None
                    ),
                ),
                (
                    "synonyms",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None),
                ),
                ("note", models.TextField(default="")),
                (
                    "codes",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None),
                ),
                ("uses", models.IntegerField(default=0)),
                ("revision", models.BigIntegerField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="SearchEntry",
            fields=[
                (
                    "acordao",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="search",
                        serialize=False,
                        to="corpus.acordao",
                    ),
                ),
                ("vector", django.contrib.postgres.search.SearchVectorField()),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "acordao",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="corpus.acordao",
                    ),
                ),
                ("row", models.JSONField(decoder=verbetacao.database.CellDecoder)),
                ("digests", models.JSONField()),
                ("id_key", models.BigIntegerField(db_index=True, null=True)),
                ("fingerprint", models.BigIntegerField(db_index=True)),
            ],
        ),
        migrations.AddIndex(
            model_name="acordao",
            index=django.contrib.postgres.indexes.GinIndex(fields=["verbete_ids"], name="acordao_by_verbete"),
        ),
        migrations.AddIndex(
            model_name="acordao",
            index=models.Index(
                models.OrderBy(models.F("data"), descending=True, nulls_last=True),
                models.OrderBy(models.F("id"), descending=True),
                name="acordao_by_date",
            ),
        ),
        migrations.AddIndex(
            model_name="acordao",
            index=models.Index(
                models.OrderBy(models.F("data"), descending=True, nulls_last=True),
                models.OrderBy(models.F("id"), descending=True),
                condition=models.Q(("provenance", ""), ("withdrawn", False)),
                name="acordao_pending",
            ),
        ),
        migrations.AddIndex(
            model_name="acordao",
            index=models.Index(condition=models.Q(("secret", True)), fields=["id"], name="acordao_secret"),
        ),
        migrations.AddIndex(
            model_name="acordao",
            index=models.Index(
                condition=models.Q(("category_verdicts", {}), _negated=True),
                fields=["id"],
                name="acordao_with_verdicts",
            ),
        ),
        migrations.AddIndex(
            model_name="acordao",
            index=models.Index(fields=["tribunal"], name="acordao_by_court"),
        ),
        migrations.AddConstraint(
            model_name="acordao",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("provenance", ""), ("verbete_ids", [])),
                    models.Q(models.Q(("provenance", ""), _negated=True), models.Q(("verbete_ids", []), _negated=True)),
                    _connector="OR",
                ),
                name="approved_means_a_header",
            ),
        ),
        migrations.AddConstraint(
            model_name="acordao",
            constraint=models.CheckConstraint(
                condition=models.Q(("discarded", False), ("withdrawn", True), _connector="OR"),
                name="discarded_is_withdrawn",
            ),
        ),
        migrations.AddField(
            model_name="change",
            name="acordao",
            field=models.ForeignKey(
                db_constraint=False, db_index=False, on_delete=django.db.models.deletion.PROTECT, to="corpus.acordao"
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="acordao",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="revisions",
                to="corpus.acordao",
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="user",
            field=models.ForeignKey(
                db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="verbete",
            name="broader",
            field=models.ManyToManyField(related_name="narrower", to="corpus.verbete"),
        ),
        migrations.AddField(
            model_name="spelling",
            name="verbete",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="spellings", to="corpus.verbete"
            ),
        ),
        migrations.AddIndex(
            model_name="searchentry",
            index=django.contrib.postgres.indexes.GinIndex(fields=["vector"], name="search_by_word"),
        ),
        migrations.AddIndex(
            model_name="revision",
            index=models.Index(fields=["batch"], name="revision_by_batch"),
        ),
        migrations.AddIndex(
            model_name="verbete",
            index=models.Index(fields=["-uses", "id"], name="verbete_by_uses"),
        ),
        migrations.AddIndex(
            model_name="spelling",
            index=django.contrib.postgres.indexes.HashIndex(fields=["key"], name="spelling_by_key"),
        ),
        migrations.AddIndex(
            model_name="change",
            index=models.Index(fields=["acordao", "id"], name="change_by_acordao"),
        ),
    ]

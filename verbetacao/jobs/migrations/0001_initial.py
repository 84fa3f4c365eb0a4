import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Process",
            fields=[
                ("name", models.CharField(primary_key=True, serialize=False)),
                ("queues", models.JSONField(default=list)),
                ("seen_at", models.DateTimeField()),
            ],
            options={
                "ordering": ("name",),
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField()),
                ("arguments", models.JSONField(default=dict)),
                ("queue", models.CharField()),
                ("one_at_a_time", models.BooleanField(default=False)),
                ("language", models.CharField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                    ),
                ),
                ("cancelling", models.BooleanField(default=False)),
                ("undone", models.BooleanField(default=False)),
                ("attempts", models.SmallIntegerField(default=0)),
                ("worker", models.CharField(default="")),
                ("stage", models.CharField(default="")),
                ("done", models.FloatField(default=0)),
                ("log", models.TextField(default="")),
                ("result", models.JSONField(default=dict)),
                ("error", models.TextField(default="")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("sent_at", models.DateTimeField(null=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ("-id",),
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("one_at_a_time", True), ("state__in", ("queued", "running"))),
                        fields=("kind",),
                        name="one_at_a_time",
                    )
                ],
            },
        ),
    ]

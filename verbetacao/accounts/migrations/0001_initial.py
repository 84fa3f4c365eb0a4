import django.contrib.auth.validators
import django.db.models.functions.text
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Token",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, verbose_name="Name")),
                (
                    "scope",
                    models.CharField(
                        choices=[
                            ("read", "Read"),
                            ("suggest", "Read and ask for suggestions"),
                            ("write", "Read, ask for suggestions and send decisions"),
                        ],
                        default="read",
                        verbose_name="Scope",
                    ),
                ),
                ("digest", models.CharField(unique=True)),
                ("ending", models.CharField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("revoked_at", models.DateTimeField(null=True)),
                ("minute", models.DateTimeField(null=True)),
                ("requests", models.IntegerField(default=0)),
            ],
            options={
                "ordering": ("-id",),
            },
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "username",
                    models.CharField(
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="Username",
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=150, verbose_name="Name")),
                (
                    "role",
                    models.SmallIntegerField(
                        choices=[(1, "Reader"), (2, "Editor"), (3, "Administrator")], default=2, verbose_name="Role"
                    ),
                ),
                ("is_active", models.BooleanField(default=True, verbose_name="May sign in")),
            ],
            options={
                "ordering": ("username",),
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Upper("username"),
                        name="one_username",
                        violation_error_message="That username is taken.",
                    )
                ],
            },
        ),
    ]

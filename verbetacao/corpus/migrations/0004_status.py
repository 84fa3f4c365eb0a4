from django.db import migrations, models
from django.db.models import F, Q


class Migration(migrations.Migration):
    dependencies = [("corpus", "0003_seals_and_holds")]

    operations = [
        migrations.RemoveConstraint(model_name="acordao", name="approved_means_a_header"),
        migrations.RemoveIndex(model_name="acordao", name="acordao_pending"),
        # Most decisions are approved, and a new column's default costs no rewriting of their rows.
        migrations.AddField(model_name="acordao", name="status", field=models.CharField(default="approved")),
        migrations.RunSQL(
            ["UPDATE corpus_acordao SET status = 'pending' WHERE provenance = ''", "SET CONSTRAINTS ALL IMMEDIATE"],
            migrations.RunSQL.noop,
        ),
        migrations.AlterField(
            model_name="acordao",
            name="status",
            field=models.CharField(
                choices=[("pending", "Awaiting review"), ("approved", "Approved")], default="pending"
            ),
        ),
        migrations.AddIndex(
            model_name="acordao",
            index=models.Index(
                F("data").desc(nulls_last=True),
                F("id").desc(),
                condition=Q(status="pending", withdrawn=False, held=False),
                name="acordao_pending",
            ),
        ),
        migrations.AddConstraint(
            model_name="acordao",
            constraint=models.CheckConstraint(
                condition=Q(status="pending", provenance="", verbete_ids=[])
                | (Q(status="approved") & ~Q(provenance="") & ~Q(verbete_ids=[])),
                name="approved_means_a_header",
            ),
        ),
        # The planner knows nothing of a new column until then.
        migrations.RunSQL("ANALYZE corpus_acordao (status)", migrations.RunSQL.noop),
    ]

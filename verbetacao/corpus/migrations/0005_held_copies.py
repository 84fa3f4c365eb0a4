import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpus", "0004_status")]

    operations = [
        migrations.AddField(
            model_name="hold",
            name="copy_of",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="corpus.acordao"
            ),
        ),
    ]

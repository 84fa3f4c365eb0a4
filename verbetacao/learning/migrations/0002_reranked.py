from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("learning", "0001_initial")]

    operations = [migrations.RenameField(model_name="suggestion", old_name="deep", new_name="reranked")]

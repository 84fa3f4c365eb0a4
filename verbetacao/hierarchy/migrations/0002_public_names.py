from django.db import migrations, models

# A listed verbete's names came from a vocabulary or an admin, but for a label that it had before it was listed.
MARK_LISTED_SPELLINGS = """
UPDATE corpus_spelling AS spelling SET listed = true FROM corpus_verbete AS verbete
WHERE verbete.id = spelling.verbete_id AND verbete.listed
    AND (spelling.key = verbete.key OR spelling.text = ANY(verbete.synonyms))
    AND NOT EXISTS (
        SELECT FROM curation_vocabularyedit AS edit
        WHERE edit.kind = 'rename' AND edit.undone_at IS NULL AND edit.verbete_ids[1] = verbete.id
            AND edit.labels[1] = spelling.text AND edit.before -> 'verbetes' -> verbete.id::text ->> 'listed' = 'false'
    )
"""


class Migration(migrations.Migration):
    dependencies = [("curation", "0001_initial"), ("corpus", "0003_seals_and_holds")]
    operations = [
        migrations.AddField(model_name="hierarchy", name="public_names", field=models.JSONField(default=dict)),
        migrations.RunSQL([MARK_LISTED_SPELLINGS], migrations.RunSQL.noop),
    ]

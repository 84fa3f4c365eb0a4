from django.db import migrations

CREATE = """
CREATE FUNCTION corpus_refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON corpus_revision
    FOR EACH ROW EXECUTE FUNCTION corpus_refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON corpus_change
    FOR EACH ROW EXECUTE FUNCTION corpus_refuse_change();
"""


class Migration(migrations.Migration):
    dependencies = [("corpus", "0001_initial")]
    operations = [migrations.RunSQL([CREATE], "DROP FUNCTION corpus_refuse_change CASCADE")]

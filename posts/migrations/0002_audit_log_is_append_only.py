from django.db import migrations

CREATE = """
CREATE FUNCTION posts_refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'The audit log cannot be changed.' USING ERRCODE = 'integrity_constraint_violation';
END
$$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON posts_decision
FOR EACH ROW EXECUTE FUNCTION posts_refuse_change();
"""


class Migration(migrations.Migration):
    dependencies = [("posts", "0001_initial")]
    operations = [migrations.RunSQL([CREATE], "DROP FUNCTION posts_refuse_change CASCADE")]

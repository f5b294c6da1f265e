from django.db import migrations

# Punctuation becomes a space first, or the parser would take "a.b" for a host and keep it whole.
FORWARD = """
CREATE FUNCTION feed_name_words(name text) RETURNS tsvector
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN strip(to_tsvector('simple', regexp_replace(name COLLATE "default", '[[:punct:]]+', ' ', 'g')));

CREATE INDEX account_by_name_words ON graph_account
USING gin (feed_name_words(handle || ' ' || display_name));
"""


class Migration(migrations.Migration):
    dependencies = [("graph", "0002_room_for_updates")]
    operations = [migrations.RunSQL(FORWARD, "DROP FUNCTION feed_name_words CASCADE")]

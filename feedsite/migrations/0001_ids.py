from django.db import migrations

CREATE = """
CREATE SEQUENCE feed_id_sequence MINVALUE 1 MAXVALUE 1048575 CYCLE;

CREATE FUNCTION feed_id(moment timestamptz) RETURNS bigint LANGUAGE sql VOLATILE
RETURN floor(extract(epoch FROM moment) * 1000)::bigint << 20 | nextval('feed_id_sequence');

CREATE FUNCTION feed_id_time(id bigint) RETURNS timestamptz LANGUAGE sql IMMUTABLE
RETURN to_timestamp((id >> 20) / 1000.0::float8);

CREATE FUNCTION feed_next_version(version bigint) RETURNS bigint LANGUAGE sql VOLATILE
RETURN greatest(version + 1, (extract(epoch FROM clock_timestamp()) * 1000000)::bigint);
"""

DROP = """
DROP FUNCTION feed_next_version, feed_id_time, feed_id;
DROP SEQUENCE feed_id_sequence;
"""


class Migration(migrations.Migration):
    initial = True
    operations = [migrations.RunSQL(CREATE, DROP)]

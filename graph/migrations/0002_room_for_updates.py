from django.db import migrations


class Migration(migrations.Migration):
    """Counts and versions change often. With room on the page, that touches no index."""

    dependencies = [("graph", "0001_initial")]
    operations = [
        migrations.RunSQL(
            "ALTER TABLE graph_account SET (fillfactor = 70)",
            "ALTER TABLE graph_account RESET (fillfactor)",
        )
    ]

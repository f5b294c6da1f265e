import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("graph", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="PulledAuthor",
            fields=[
                (
                    "author",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "stream_version",
                    models.BigIntegerField(help_text="The oldest stream that has those posts."),
                ),
                (
                    "list_version",
                    models.BigIntegerField(help_text="The list's version when this row changed."),
                ),
                ("pulled_at", models.DateTimeField()),
            ],
            options={
                "indexes": [
                    models.Index(fields=["list_version"], name="pulled_author_changed_since")
                ],
            },
        ),
    ]

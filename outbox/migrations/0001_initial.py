import django.db.models.functions.datetime
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Invalidation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                (
                    "created_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("event_id", models.UUIDField()),
                ("kind", models.TextField()),
                ("schema_version", models.PositiveSmallIntegerField()),
                ("correlation_id", models.TextField()),
                (
                    "subject_id",
                    models.BigIntegerField(help_text="The id of what the event is about."),
                ),
                ("payload", models.JSONField()),
                ("consumer", models.TextField()),
                ("queue", models.TextField()),
                (
                    "created_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                (
                    "due_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                (
                    "lease",
                    models.BigIntegerField(
                        help_text="Names the one message that may run it.", null=True
                    ),
                ),
                (
                    "attempts",
                    models.PositiveIntegerField(db_default=0, help_text="Starts, less outages."),
                ),
                ("outages", models.PositiveIntegerField(db_default=0)),
                ("last_error", models.TextField(db_default="")),
                ("dead_at", models.DateTimeField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("dead_at", None)),
                        fields=["queue", "due_at"],
                        name="outbox_relay_claim",
                    ),
                    models.Index(
                        condition=models.Q(("dead_at", None)),
                        fields=["subject_id"],
                        name="outbox_lowest_pending_subject",
                    ),
                ],
            },
        ),
    ]

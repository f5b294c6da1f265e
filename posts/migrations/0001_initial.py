import django.contrib.postgres.fields
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import feedsite.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Post",
            fields=[
                (
                    "id",
                    models.BigIntegerField(
                        db_default=feedsite.ids.NewId(),
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "created_at",
                    models.GeneratedField(
                        db_persist=True,
                        expression=models.Func(
                            "id", function="feed_id_time", output_field=models.DateTimeField()
                        ),
                        output_field=models.DateTimeField(),
                    ),
                ),
                ("content", models.TextField()),
                (
                    "media_urls",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), db_default=[], size=None
                    ),
                ),
                ("edited_at", models.DateTimeField(null=True)),
                ("deleted_at", models.DateTimeField(null=True)),
                ("external_id", models.TextField(db_collation="C", null=True)),
                ("idempotency_key", models.TextField(db_collation="C", null=True)),
                (
                    "request_digest",
                    models.BinaryField(help_text="Of the request that had the key.", null=True),
                ),
                (
                    "route",
                    models.TextField(
                        choices=[("push", "Push"), ("pull", "Pull"), ("import", "Import")],
                        help_text="Empty until a worker decides.",
                        null=True,
                    ),
                ),
                ("route_reason", models.TextField(null=True)),
                (
                    "author",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("deleted_at", None)),
                        fields=["author", "id"],
                        name="post_newest_by_author",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("idempotency_key__isnull", False)),
                        fields=("author", "idempotency_key"),
                        name="post_by_idempotency_key",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("external_id__isnull", False)),
                        fields=("external_id",),
                        name="post_by_external_id",
                    ),
                ],
            },
        ),
    ]

import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.datetime
from django.conf import settings
from django.db import migrations, models

import feedsite.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("feedsite", "0001_ids"),
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Account",
            fields=[
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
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
                (
                    "handle",
                    models.CharField(
                        db_collation="C",
                        max_length=30,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Za-z0-9_]{1,30}\\Z", "A handle is 1 to 30 of a-z, 0-9 and _."
                            )
                        ],
                    ),
                ),
                ("external_id", models.TextField(blank=True, db_collation="C", null=True)),
                ("display_name", models.TextField(blank=True, db_default="")),
                ("bio", models.TextField(blank=True, db_default="")),
                ("avatar_url", models.TextField(blank=True, null=True)),
                ("is_private", models.BooleanField(db_default=False, default=False)),
                ("is_staff", models.BooleanField(db_default=False, default=False)),
                (
                    "is_placeholder",
                    models.BooleanField(
                        db_default=False,
                        help_text="Made by an import that only named it; its profile is to come.",
                    ),
                ),
                (
                    "credential",
                    models.BigIntegerField(
                        db_default=0,
                        default=0,
                        help_text="Changes with the password. A token must carry the same.",
                    ),
                ),
                ("suspended_until", models.DateTimeField(blank=True, null=True)),
                ("suspension_notice", models.TextField(blank=True, db_default="")),
                ("deleted_at", models.DateTimeField(blank=True, null=True)),
                (
                    "retired_id",
                    models.BinaryField(
                        help_text="A hash of a deleted account's external id, so no import revives it.",
                        null=True,
                    ),
                ),
                ("follower_count", models.PositiveIntegerField(db_default=0)),
                ("following_count", models.PositiveIntegerField(db_default=0)),
                ("post_count", models.PositiveIntegerField(db_default=0)),
                ("context_version", models.BigIntegerField(db_default=0)),
                ("marks_version", models.BigIntegerField(db_default=0)),
                ("timeline_version", models.BigIntegerField(db_default=0)),
                ("stream_version", models.BigIntegerField(db_default=0)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Block",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "owner_id",
                        "target_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "position",
                    models.BigIntegerField(
                        db_default=feedsite.ids.NewId(), help_text="Orders ties by time."
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Follow",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "follower_id",
                        "followee_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "position",
                    models.BigIntegerField(
                        db_default=feedsite.ids.NewId(), help_text="Orders follows by time."
                    ),
                ),
                (
                    "followee",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "follower",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FollowRequest",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "owner_id",
                        "target_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "position",
                    models.BigIntegerField(
                        db_default=feedsite.ids.NewId(), help_text="Orders ties by time."
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Mute",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "owner_id",
                        "target_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "position",
                    models.BigIntegerField(
                        db_default=feedsite.ids.NewId(), help_text="Orders ties by time."
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="MutedWord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("phrase", models.TextField()),
                ("folded", models.TextField(help_text="The phrase as it is compared.")),
                ("expires_at", models.DateTimeField(null=True)),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SharedState",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(default=1, primary_key=True, serialize=False),
                ),
                ("pull_version", models.BigIntegerField(db_default=0)),
                (
                    "timeline_epoch",
                    models.BigIntegerField(
                        db_default=0,
                        help_text="Raised instead of very many accounts' timeline versions.",
                    ),
                ),
                (
                    "settled_id",
                    models.BigIntegerField(
                        db_default=0,
                        help_text="Every post up to this id has been committed and delivered.",
                    ),
                ),
                ("settled_at", models.DateTimeField(null=True)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("id", 1)), name="shared_state_one_row"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.BinaryField()),
                ("name", models.TextField(db_default="")),
                ("credential", models.BigIntegerField(db_default=0)),
                (
                    "scopes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                ("expires_at", models.DateTimeField(null=True)),
                (
                    "account",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="account",
            index=models.Index(
                condition=models.Q(("retired_id__isnull", False)),
                fields=["retired_id"],
                name="account_retired",
            ),
        ),
        migrations.AddIndex(
            model_name="account",
            index=models.Index(
                condition=models.Q(("suspended_until__isnull", False)),
                fields=["id"],
                name="account_ever_suspended",
            ),
        ),
        migrations.AddIndex(
            model_name="account",
            index=models.Index(
                condition=models.Q(("is_staff", True)), fields=["id"], name="account_staff"
            ),
        ),
        migrations.AddConstraint(
            model_name="account",
            constraint=models.UniqueConstraint(fields=("handle",), name="account_by_handle"),
        ),
        migrations.AddConstraint(
            model_name="account",
            constraint=models.UniqueConstraint(
                fields=("external_id",), name="account_by_external_id"
            ),
        ),
        migrations.AddConstraint(
            model_name="account",
            constraint=models.CheckConstraint(
                condition=models.Q(("handle__regex", "^[a-z0-9_]+$")), name="account_handle_fits"
            ),
        ),
        migrations.AddIndex(
            model_name="block",
            index=models.Index(
                fields=["target", "position"], include=("owner",), name="block_by_target"
            ),
        ),
        migrations.AddConstraint(
            model_name="block",
            constraint=models.CheckConstraint(
                condition=models.Q(("owner", models.F("target")), _negated=True),
                name="block_not_self",
            ),
        ),
        migrations.AddIndex(
            model_name="follow",
            index=models.Index(
                fields=["followee", "position"],
                include=("follower",),
                name="follow_audience_ranges",
            ),
        ),
        migrations.AddConstraint(
            model_name="follow",
            constraint=models.CheckConstraint(
                condition=models.Q(("follower", models.F("followee")), _negated=True),
                name="follow_not_self",
            ),
        ),
        migrations.AddIndex(
            model_name="followrequest",
            index=models.Index(
                fields=["target", "position"], include=("owner",), name="followrequest_by_target"
            ),
        ),
        migrations.AddConstraint(
            model_name="followrequest",
            constraint=models.CheckConstraint(
                condition=models.Q(("owner", models.F("target")), _negated=True),
                name="followrequest_not_self",
            ),
        ),
        migrations.AddIndex(
            model_name="mute",
            index=models.Index(
                fields=["target", "position"], include=("owner",), name="mute_by_target"
            ),
        ),
        migrations.AddConstraint(
            model_name="mute",
            constraint=models.CheckConstraint(
                condition=models.Q(("owner", models.F("target")), _negated=True),
                name="mute_not_self",
            ),
        ),
        migrations.AddIndex(
            model_name="token",
            index=models.Index(fields=["expires_at"], name="token_expired"),
        ),
        migrations.AddConstraint(
            model_name="token",
            constraint=models.UniqueConstraint(fields=("digest",), name="token_by_digest"),
        ),
    ]

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from feedsite.ids import NewId, creation_time_field
from graph.models import Account


class Route(models.TextChoices):
    PUSH = "push"
    PULL = "pull"
    IMPORT = "import"


class Post(models.Model):
    """A deleted post keeps its row, without its text, so a retry or an import cannot revive it."""

    id = models.BigIntegerField(primary_key=True, db_default=NewId(), editable=False)
    created_at = creation_time_field()
    author = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    content = models.TextField()
    media_urls = ArrayField(models.TextField(), db_default=[])
    edited_at = models.DateTimeField(null=True)
    deleted_at = models.DateTimeField(null=True)
    taken_down_at = models.DateTimeField(null=True)

    reply_to = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", db_index=False
    )
    repost_of = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", db_index=False
    )
    like_count = models.IntegerField(db_default=0)
    reply_count = models.IntegerField(db_default=0)
    repost_count = models.IntegerField(db_default=0)
    first_reposters = ArrayField(
        models.BigIntegerField(),
        db_default=[],
        help_text="Exact at once, unlike the count, so most feeds need not look for other reposts.",
    )

    external_id = models.TextField(null=True, db_collation="C")
    data = models.TextField(db_default="", help_text="A team's own JSON object, or nothing.")
    idempotency_key = models.TextField(null=True, db_collation="C")
    request_digest = models.BinaryField(null=True, help_text="Of the request that had the key.")

    route = models.TextField(null=True, choices=Route, help_text="Empty until a worker decides.")
    route_reason = models.TextField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="post_by_idempotency_key",
                fields=["author", "idempotency_key"],
                condition=Q(idempotency_key__isnull=False),
            ),
            models.UniqueConstraint(
                name="repost_by_author",
                fields=["author", "repost_of"],
                condition=Q(repost_of__isnull=False, deleted_at=None),
            ),
            models.CheckConstraint(
                name="repost_adds_nothing",
                condition=Q(repost_of=None) | Q(content="", reply_to=None),
            ),
            models.UniqueConstraint(
                name="post_by_external_id",
                fields=["external_id"],
                condition=Q(external_id__isnull=False),
            ),
        ]
        indexes = [
            models.Index(
                name="post_newest_by_author", fields=["author", "id"], condition=Q(deleted_at=None)
            ),
            models.Index(
                name="post_replies",
                fields=["reply_to", "id"],
                condition=Q(reply_to__isnull=False, deleted_at=None),
            ),
            models.Index(
                name="post_earlier_reposts",
                fields=["repost_of", "id"],
                condition=Q(repost_of__isnull=False, deleted_at=None),
            ),
            models.Index(
                name="post_taken_down", fields=["id"], condition=Q(taken_down_at__isnull=False)
            ),
        ]

    def __str__(self) -> str:
        return f"p_{self.id}"


class Like(models.Model):
    pk = models.CompositePrimaryKey("account_id", "post_id")
    account = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    post = models.ForeignKey(Post, models.PROTECT, related_name="+", db_index=False)
    created_at = models.DateTimeField(db_default=Now())

    def __str__(self) -> str:
        return f"{self.account_id} likes {self.post_id}"


class CountChange(models.Model):
    """Waits to be added to a post's counts, so that those who cause it never queue on its row."""

    post_id = models.BigIntegerField(db_index=True)
    likes = models.IntegerField()
    replies = models.IntegerField()
    reposts = models.IntegerField()

    def __str__(self) -> str:
        return f"a change to the counts of {self.post_id}"

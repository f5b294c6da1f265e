from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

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

    external_id = models.TextField(null=True, db_collation="C")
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
                name="post_by_external_id",
                fields=["external_id"],
                condition=Q(external_id__isnull=False),
            ),
        ]
        indexes = [
            models.Index(
                name="post_newest_by_author", fields=["author", "id"], condition=Q(deleted_at=None)
            )
        ]

    def __str__(self) -> str:
        return f"p_{self.id}"

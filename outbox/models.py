import base64
import secrets

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

SECRET_PREFIX = "whsec_"


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


class Webhook(models.Model):
    name = models.CharField(max_length=100)
    url = models.TextField()
    event_types = ArrayField(models.TextField())
    is_active = models.BooleanField(default=True, help_text="While it is off, events are dropped.")
    secret = models.TextField(
        default=new_secret, editable=False, help_text="Deliveries are signed with it."
    )

    def __str__(self) -> str:
        return self.name


class Event(models.Model):
    """One event for one consumer. The row is deleted only when its effect has happened."""

    event_id = models.UUIDField()
    kind = models.TextField()
    schema_version = models.PositiveSmallIntegerField()
    correlation_id = models.TextField()
    traceparent = models.TextField(db_default="")
    subject_id = models.BigIntegerField(help_text="The id of what the event is about.")
    payload = models.JSONField()
    consumer = models.TextField()
    queue = models.TextField()
    created_at = models.DateTimeField(db_default=Now(), help_text="Of the change that led to it.")
    due_at = models.DateTimeField(db_default=Now())
    lease = models.BigIntegerField(null=True, help_text="Names the one message that may run it.")
    attempts = models.PositiveIntegerField(db_default=0, help_text="Starts, less outages.")
    outages = models.PositiveIntegerField(db_default=0)
    last_error = models.TextField(db_default="")
    dead_at = models.DateTimeField(null=True)
    note = models.TextField(db_default="", blank=True, help_text="An operator's.")

    class Meta:
        indexes = [
            models.Index(
                name="outbox_relay_claim", fields=["queue", "due_at"], condition=Q(dead_at=None)
            ),
            models.Index(
                name="outbox_lowest_pending_subject",
                fields=["subject_id"],
                condition=Q(dead_at=None),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} for {self.consumer}"


class DeadLetter(Event):
    class Meta:
        proxy = True
        default_permissions = ("view", "change")


class Pause(models.Model):
    consumer = models.TextField(primary_key=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.consumer} is paused"


class Heartbeat(models.Model):
    name = models.TextField(primary_key=True)
    seen_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class Tallied(models.Model):
    """One series of a metric, summed over every process."""

    pk = models.CompositePrimaryKey("name", "labels")
    name = models.TextField()
    labels = ArrayField(models.TextField())
    value = models.FloatField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class Invalidation(models.Model):
    """A cache key that is out of date. Readers go around the key for as long as the row exists."""

    key = models.TextField(db_collation="C")
    created_at = models.DateTimeField(db_default=Now())

    class Meta:
        indexes = [models.Index(name="invalidation_by_shard", fields=["key"])]

    def __str__(self) -> str:
        return self.key

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Now

from graph.models import Account
from ranking.scoring import Weights

_USUAL = Weights()


class Interaction(models.Model):
    """One like, reply or repost. Having the row is what makes a repeated event count once."""

    pk = models.CompositePrimaryKey("actor_id", "item_id")
    actor = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    item_id = models.BigIntegerField(help_text="The liked post, or the reply or repost itself.")
    target = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    kind = models.TextField()
    happened_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(name="interaction_by_pair", fields=["target", "actor", "happened_at"])
        ]

    def __str__(self) -> str:
        return f"a {self.kind} by {self.actor_id}"


class Affinity(models.Model):
    """One account's interactions with another, summed and decayed to the time of the latest."""

    pk = models.CompositePrimaryKey("actor_id", "target_id")
    actor = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    target = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    lately = models.FloatField()
    overall = models.FloatField()
    as_of_hours = models.FloatField(help_text="Since 1970.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.actor_id} towards {self.target_id}"


def _weight(name: str, help_text: str, lowest: float = 0) -> "models.FloatField[float, float]":
    bounds = [MinValueValidator(lowest), MaxValueValidator(100)]
    return models.FloatField(default=getattr(_USUAL, name), validators=bounds, help_text=help_text)


class WeightSet(models.Model):
    """A version of the weights. It is never changed: an edit is saved as the next version."""

    note = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(db_default=Now(), editable=False)
    activated_at = models.DateTimeField(null=True, editable=False)

    recency = _weight("recency", "Lost each time a post's age doubles.", lowest=0.01)
    fresh_hours = _weight("fresh_hours", "The age up to which a post counts as new.", lowest=0.01)
    outgoing = _weight("outgoing", "The most for the reader's interest in the author.")
    incoming = _weight("incoming", "The most for the author's interest in the reader.")
    lately = _weight("lately", "The most for an exchange in the last day or so.")
    engagement = _weight("engagement", "The most for likes, replies and reposts.")
    media = _weight("media", "For having media.", lowest=-100)
    reply = _weight("reply", "For being a reply.", lowest=-100)
    repost = _weight("repost", "For being a repost.", lowest=-100)
    own = _weight("own", "For the reader's own new post. It halves every 6 minutes.")
    repetition = _weight("repetition", "Lost for each better item by the same author.")

    class Meta:
        verbose_name = "version of the weights"
        verbose_name_plural = "weights"
        default_permissions = ("add", "view")

    def __str__(self) -> str:
        return f"Version {self.pk}"

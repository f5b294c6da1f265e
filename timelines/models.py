from django.db import models

from graph.models import Account


class PulledAuthor(models.Model):
    """An author with recent posts that were not pushed: readers must merge in their stream."""

    author = models.OneToOneField(Account, models.CASCADE, primary_key=True, related_name="+")
    stream_version = models.BigIntegerField(help_text="The oldest stream that has those posts.")
    list_version = models.BigIntegerField(help_text="The list's version when this row changed.")
    pulled_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(name="pulled_author_changed_since", fields=["list_version"])]

    def __str__(self) -> str:
        return f"pulled author {self.author_id}"


class DemoPersona(models.Model):
    """An account that the demo offers with one click. Only the demo's seeding makes one."""

    account = models.OneToOneField(Account, models.CASCADE, primary_key=True, related_name="+")
    role = models.TextField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.role


class Health(models.Model):
    class Meta:
        managed = False
        verbose_name = verbose_name_plural = "health"
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        return "health"


class Inspector(models.Model):
    class Meta:
        managed = False
        verbose_name = verbose_name_plural = "feed inspector"
        default_permissions = ("view",)

    def __str__(self) -> str:
        return "feed inspector"

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce, Now

from graph.models import Account
from posts.models.content import Post


class Action(models.TextChoices):
    DISMISS = "dismiss", "Dismiss the reports"
    TAKE_DOWN = "take_down", "Take the post down"
    SUSPEND = "suspend", "Suspend the account"
    CLEAR_PROFILE = "clear_profile", "Clear the profile"
    REOPEN = "reopen", "Reopen the reports"
    RESTORE = "restore", "Restore the post"
    UNSUSPEND = "unsuspend", "Lift the suspension"
    RESTORE_PROFILE = "restore_profile", "Restore the profile"


class Decision(models.Model):
    """The audit log. A trigger refuses every change to it, so undoing adds a row."""

    created_at = models.DateTimeField(db_default=Now())
    action = models.TextField(choices=Action)
    actor = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+", db_index=False)
    actor_name = models.TextField("decided by")
    account = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    post = models.ForeignKey(Post, models.PROTECT, null=True, related_name="+")
    reason = models.TextField()
    explanation = models.TextField(blank=True)
    until = models.DateTimeField(null=True)
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")

    class Meta:
        verbose_name_plural = "audit log"
        default_permissions = ("add", "view")
        indexes = [models.Index(name="decision_by_account", fields=["account", "id"])]

    def __str__(self) -> str:
        return f"Decision {self.pk}: {self.get_action_display().lower()}"


class Case(models.Model):
    """The reports on one post, or on one account, that a single decision answers."""

    account = models.ForeignKey(Account, models.PROTECT, related_name="+")
    post = models.ForeignKey(Post, models.PROTECT, null=True, related_name="+", db_index=False)
    opened_at = models.DateTimeField(db_default=Now())
    report_count = models.PositiveIntegerField("reports", db_default=0)
    closed_by = models.ForeignKey(Decision, models.PROTECT, null=True, related_name="cases")

    class Meta:
        verbose_name_plural = "report queue"
        default_permissions = ("view",)
        constraints = [
            models.UniqueConstraint(
                "account", Coalesce("post", 0), name="case_one_open", condition=Q(closed_by=None)
            )
        ]
        indexes = [
            models.Index(
                name="case_queue",
                fields=["-report_count", "opened_at", "id"],
                condition=Q(closed_by=None),
            )
        ]

    def __str__(self) -> str:
        return f"Case {self.pk}"


class Report(models.Model):
    case = models.ForeignKey(Case, models.PROTECT, related_name="reports", db_index=False)
    reporter = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    reason = models.TextField()
    comment = models.TextField(blank=True)
    created_at = models.DateTimeField(db_default=Now())

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(name="report_once", fields=["case", "reporter"])]

    def __str__(self) -> str:
        return f"Report {self.pk}"


class Exhibit(models.Model):
    """One version of a post or a profile, as it was when someone reported it."""

    class Role(models.TextChoices):
        POST = "post", "The reported post"
        PARENT = "parent", "In reply to"
        PROFILE = "profile", "The profile"

    case = models.ForeignKey(Case, models.PROTECT, related_name="exhibits")
    role = models.TextField(choices=Role)
    account = models.ForeignKey(Account, models.PROTECT, related_name="+")
    post = models.ForeignKey(Post, models.PROTECT, null=True, related_name="+")
    handle = models.TextField()
    text = models.TextField()
    media_urls = ArrayField(models.TextField())
    taken_at = models.DateTimeField(db_default=Now())

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Exhibit {self.pk}"


class ClearedProfile(models.Model):
    """What undoing a decision would put back. Kept outside the log, so that it can be erased."""

    decision = models.OneToOneField(Decision, models.PROTECT, primary_key=True, related_name="+")
    display_name = models.TextField()
    bio = models.TextField()
    avatar_url = models.TextField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"The profile before decision {self.pk}"

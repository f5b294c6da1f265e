from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.contrib.postgres.fields import ArrayField
from django.core.validators import RegexValidator
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Now

from feedsite.ids import NewId, creation_time_field
from graph.handles import HANDLE_PATTERN, HANDLE_RULE, clean_handle, fold_handle


class AccountManager(BaseUserManager["Account"]):
    def get_by_natural_key(self, username: str | None) -> "Account":
        return self.get(handle=fold_handle(username or ""))

    def create_superuser(self, handle: str, password: str | None = None) -> "Account":
        account = self.model(handle=clean_handle(handle), is_staff=True, is_superuser=True)
        account.set_password(password)
        account.save()
        return account


class Account(AbstractBaseUser, PermissionsMixin):
    id = models.BigIntegerField(primary_key=True, db_default=NewId(), editable=False)
    created_at = creation_time_field()
    handle = models.CharField(
        max_length=30, db_collation="C", validators=[RegexValidator(HANDLE_PATTERN, HANDLE_RULE)]
    )
    external_id = models.TextField(null=True, blank=True, db_collation="C")
    display_name = models.TextField(db_default="", blank=True)
    bio = models.TextField(db_default="", blank=True)
    avatar_url = models.TextField(null=True, blank=True)
    is_staff = models.BooleanField(db_default=False, default=False)
    is_placeholder = models.BooleanField(
        db_default=False, help_text="Made by an import that only named it; its profile is to come."
    )

    follower_count = models.PositiveIntegerField(db_default=0)
    following_count = models.PositiveIntegerField(db_default=0)
    post_count = models.PositiveIntegerField(db_default=0)

    # Each names what Redis may hold for this account, and is raised with what it covers.
    context_version = models.BigIntegerField(db_default=0)
    timeline_version = models.BigIntegerField(db_default=0)
    stream_version = models.BigIntegerField(db_default=0)

    objects: ClassVar[AccountManager] = AccountManager()

    USERNAME_FIELD = "handle"

    class Meta:
        constraints = [
            models.UniqueConstraint(name="account_by_handle", fields=["handle"]),
            models.UniqueConstraint(name="account_by_external_id", fields=["external_id"]),
            models.CheckConstraint(
                name="account_handle_fits", condition=Q(handle__regex=r"^[a-z0-9_]+$")
            ),
        ]

    def __str__(self) -> str:
        return f"@{self.handle}"


class Follow(models.Model):
    pk = models.CompositePrimaryKey("follower_id", "followee_id")
    follower = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    followee = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    position = models.BigIntegerField(db_default=NewId(), help_text="Orders follows by time.")

    class Meta:
        constraints = [
            models.CheckConstraint(name="follow_not_self", condition=~Q(follower=F("followee")))
        ]
        indexes = [
            models.Index(
                name="follow_audience_ranges", fields=["followee", "position"], include=["follower"]
            )
        ]

    def __str__(self) -> str:
        return f"{self.follower_id} follows {self.followee_id}"


class Token(models.Model):
    """A user's token or, with no account, a service key. Only its hash is stored."""

    digest = models.BinaryField()
    account = models.ForeignKey(Account, models.CASCADE, null=True, related_name="+")
    name = models.TextField(db_default="")
    scopes = ArrayField(models.TextField())
    created_at = models.DateTimeField(db_default=Now())
    expires_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="token_by_digest", fields=["digest"])]
        indexes = [models.Index(name="token_expired", fields=["expires_at"])]

    def __str__(self) -> str:
        return self.name or f"token {self.pk}"


class SharedState(models.Model):
    """The one row of values that every feed read needs, so the gate brings them along."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    pull_version = models.BigIntegerField(db_default=0)
    timeline_epoch = models.BigIntegerField(
        db_default=0, help_text="Raised instead of very many accounts' timeline versions."
    )
    settled_id = models.BigIntegerField(
        db_default=0, help_text="Every post up to this id has been committed and delivered."
    )
    settled_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.CheckConstraint(name="shared_state_one_row", condition=Q(id=1))]

    def __str__(self) -> str:
        return "shared state"

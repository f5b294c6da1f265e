import secrets
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.contrib.postgres.fields import ArrayField
from django.core.validators import RegexValidator
from django.db import models, transaction
from django.db.models import F, Q
from django.db.models.functions import Now
from django.utils import timezone

from feedsite.ids import NewId, creation_time_field
from graph.handles import HANDLE_PATTERN, HANDLE_RULE, clean_handle, fold_handle
from graph.seals import void_passes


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
    is_private = models.BooleanField(db_default=False, default=False)
    is_staff = models.BooleanField(db_default=False, default=False)
    is_placeholder = models.BooleanField(
        db_default=False, help_text="Made by an import that only named it; its profile is to come."
    )

    credential = models.BigIntegerField(
        db_default=0, default=0, help_text="Changes with the password. A token must carry the same."
    )
    suspended_until = models.DateTimeField(null=True, blank=True)
    suspension_notice = models.TextField(db_default="", blank=True)
    deleted_at = models.DateTimeField(null=True, blank=True)
    retired_id = models.BinaryField(
        null=True, help_text="A hash of a deleted account's external id, so no import revives it."
    )

    follower_count = models.PositiveIntegerField(db_default=0)
    following_count = models.PositiveIntegerField(db_default=0)
    post_count = models.PositiveIntegerField(db_default=0)

    # Each names what Redis may hold for this account, and is raised with what it covers.
    context_version = models.BigIntegerField(db_default=0)
    marks_version = models.BigIntegerField(db_default=0)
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
        indexes = [
            models.Index(
                name="account_retired", fields=["retired_id"], condition=Q(retired_id__isnull=False)
            ),
            models.Index(
                name="account_ever_suspended",
                fields=["id"],
                condition=Q(suspended_until__isnull=False),
            ),
            models.Index(name="account_staff", fields=["id"], condition=Q(is_staff=True)),
        ]

    def __str__(self) -> str:
        return f"@{self.handle}"

    def save(self, **options: Any) -> None:
        # Django's password forms save every field, which would put back old counts and versions.
        if not self._state.adding:
            options.setdefault("update_fields", ["password", "credential"])
        with transaction.atomic():
            if "credential" in (options.get("update_fields") or ()):
                void_passes(self.id)
            super().save(**options)

    def set_password(self, raw_password: str | None) -> None:
        super().set_password(raw_password)
        self.credential = secrets.randbits(63)

    @property
    def is_active(self) -> bool:  # type: ignore[override]
        return self.deleted_at is None

    def outranks(self, other: "Account") -> bool:
        """Only a superuser edits, deletes or decides about a member of staff."""
        return self.is_superuser or not (other.is_staff or other.is_superuser)

    @property
    def is_suspended(self) -> bool:
        return self.suspended_until is not None and self.suspended_until > timezone.now()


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


class Tie(models.Model):
    """Something that one account has done about another."""

    pk = models.CompositePrimaryKey("owner_id", "target_id")
    owner = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    target = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    position = models.BigIntegerField(db_default=NewId(), help_text="Orders ties by time.")

    class Meta:
        abstract = True
        constraints = [
            models.CheckConstraint(name="%(class)s_not_self", condition=~Q(owner=F("target")))
        ]
        indexes = [
            models.Index(
                name="%(class)s_by_target", fields=["target", "position"], include=["owner"]
            )
        ]

    def __str__(self) -> str:
        return f"{self._meta.verbose_name} of {self.target_id} by {self.owner_id}"


class FollowRequest(Tie):
    pass


class Block(Tie):
    pass


class Mute(Tie):
    pass


class MutedWord(models.Model):
    account = models.ForeignKey(Account, models.PROTECT, related_name="+")
    phrase = models.TextField()
    folded = models.TextField(help_text="The phrase as it is compared.")
    expires_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.phrase


class Token(models.Model):
    """A user's token or, with no account, a service key. Only its hash is stored."""

    digest = models.BinaryField()
    account = models.ForeignKey(Account, models.CASCADE, null=True, related_name="+")
    name = models.TextField(db_default="")
    credential = models.BigIntegerField(db_default=0)
    scopes = ArrayField(models.TextField())
    created_at = models.DateTimeField(db_default=Now())
    expires_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True, help_text="Of a service key, to the minute.")

    class Meta:
        constraints = [models.UniqueConstraint(name="token_by_digest", fields=["digest"])]
        indexes = [models.Index(name="token_expired", fields=["expires_at"])]

    def __str__(self) -> str:
        return self.name or f"token {self.pk}"


class ServiceKey(Token):
    class Meta:
        proxy = True
        default_permissions = ("add", "view")

    @property
    def is_read_only(self) -> bool:
        return self.scopes == ["read"]


class Withdrawal(models.Model):
    """A follow, block, mute, like or muted word that was undone."""

    pk = models.CompositePrimaryKey("owner_id", "kind", "target_id")
    owner_id = models.BigIntegerField()
    kind = models.TextField()
    target_id = models.BigIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"a {self.kind} withdrawn by {self.owner_id}"


class Attempts(models.Model):
    """Logins or sign-ups in one window, by a hash of what they have in common."""

    digest = models.BinaryField(primary_key=True)
    count = models.IntegerField()
    window_ends = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.count} attempts"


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
    pull_is_forced = models.BooleanField(db_default=False)

    class Meta:
        constraints = [models.CheckConstraint(name="shared_state_one_row", condition=Q(id=1))]

    def __str__(self) -> str:
        return "shared state"

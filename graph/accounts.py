"""Creating, finding and locking accounts."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from feedsite.database import id_array, query, read_sql
from feedsite.errors import Conflict, Invalid, NotFound
from feedsite.text import check_external_id, check_https_url, check_text
from graph.events import ACCOUNT_CREATED
from graph.handles import clean_handle
from graph.models import Account
from graph.references import Reference
from outbox.events import Message, emit

MAX_DISPLAY_NAME_LENGTH = 100
MAX_BIO_LENGTH = 500
MAX_PASSWORD_LENGTH = 1024

_LOCK = read_sql("graph", "lock_accounts")


def create_account(
    handle: str,
    *,
    password: str | None = None,
    external_id: str | None = None,
    display_name: str = "",
    bio: str = "",
    avatar_url: str | None = None,
    is_private: bool = False,
) -> Account:
    check_profile(display_name, bio, avatar_url)
    account = Account(
        handle=clean_handle(handle),
        external_id=None if external_id is None else check_external_id(external_id),
        display_name=display_name,
        bio=bio,
        avatar_url=avatar_url,
        is_private=is_private,
    )
    account.set_password(None if password is None else check_password_strength(password))
    with naming_conflicts(), transaction.atomic():
        account.save(force_insert=True)
        emit(Message(ACCOUNT_CREATED, account.id))
    return account


@contextmanager
def naming_conflicts() -> Iterator[None]:
    try:
        yield
    except IntegrityError as error:
        field = "external_id" if "account_by_external_id" in str(error) else "handle"
        raise Conflict(
            f"Another account has this {field}.", code=f"{field}_taken", field=field
        ) from None


def retired_form(external_id: str) -> bytes:
    return hashlib.sha256(external_id.encode()).digest()


def check_profile(display_name: str, bio: str, avatar_url: str | None) -> None:
    check_text(display_name, "display_name", MAX_DISPLAY_NAME_LENGTH)
    check_text(bio, "bio", MAX_BIO_LENGTH)
    if avatar_url is not None:
        check_https_url(avatar_url, "avatar_url")


def check_password_strength(password: str) -> str:
    try:
        validate_password(check_text(password, "password", MAX_PASSWORD_LENGTH))
    except ValidationError as error:
        raise Invalid(" ".join(error.messages), code="weak_password", field="password") from None
    return password


def no_such_user() -> NotFound:
    """The one answer for an account that never was, is deleted, or is hidden by a suspension."""
    return NotFound("There is no such user.")


def find_account(reference: Reference) -> Account:
    try:
        return Account.objects.get(deleted_at=None, **{reference.column: reference.value})
    except Account.DoesNotExist:
        raise no_such_user() from None


def locate_account(reference: Reference) -> tuple[int, bool]:
    """Its id and whether it is suspended. API calls need no more, and are spared the ORM."""
    for id_, is_suspended in query(
        "SELECT id, (suspended_until > now()) IS TRUE FROM graph_account"
        f" WHERE {reference.column} = %(value)s AND deleted_at IS NULL",
        {"value": reference.value},
    ):
        return id_, is_suspended
    raise no_such_user()


class Locked(NamedTuple):
    following_count: int
    is_private: bool
    deleted: bool


def lock_accounts(ids: Iterable[int]) -> dict[int, Locked]:
    """Every writer takes these locks first, and in id order, so that none can deadlock."""
    return {id_: Locked(*fields) for id_, *fields in query(_LOCK, {"ids": id_array(ids)})}


def lock_living(ids: Iterable[int]) -> dict[int, Locked]:
    """For a write that adds something: the erasure of a deleted account may already be past it."""
    accounts = lock_accounts(ids)
    if any(account.deleted for account in accounts.values()):
        raise no_such_user()
    return accounts

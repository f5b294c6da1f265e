"""Keeps an account in step with a user of the team's own system."""

from typing import Unpack

from django.db import transaction

from feedsite.errors import Conflict
from feedsite.text import check_external_id
from graph.accounts import create_account
from graph.editing import ProfileChanges, change_password, update_profile
from graph.models import Account
from graph.naming import choose_handles


def put_account(
    external_id: str, password: str | None = None, **fields: Unpack[ProfileChanges]
) -> tuple[int, bool]:
    """Returns its id, and whether it is new. Doing it again changes nothing, and ends no login."""
    same = Account.objects.filter(external_id=check_external_id(external_id))
    if not same.exists():
        new: ProfileChanges = {"handle": choose_handles({external_id: ""})[external_id], **fields}
        try:
            return create_account(password=password, external_id=external_id, **new).id, True
        except Conflict:
            if not same.exists():  # Otherwise the same call, sent twice, got there first.
                raise
    account = same.get()
    with transaction.atomic():
        if password is not None and not account.check_password(password):
            change_password(account.id, password)
        if account.is_placeholder or any(getattr(account, n) != v for n, v in fields.items()):
            update_profile(account.id, **fields)
    return account.id, False

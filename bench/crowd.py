"""Made-up accounts in numbers, added by SQL."""

from collections.abc import Sequence

from django.conf import settings
from django.db import transaction

from bench.client import User
from feedsite.database import execute, id_array, query
from graph.accounts import create_account
from graph.follows import count_follows
from graph.models import Account
from timelines import store

_ADD_CROWD = """
    WITH crowd AS (
        INSERT INTO graph_account (handle, password, is_superuser, following_count)
        SELECT %(stem)s || generate_series(1, %(count)s::int), '!', false, 1
        RETURNING id
    )
    INSERT INTO graph_follow (follower_id, followee_id) SELECT id, %(author)s FROM crowd"""


def skip_foreign_key_checks() -> None:
    """Until the transaction ends. They would take most of the time of building the data."""
    execute("SET LOCAL session_replication_role = replica")


@transaction.atomic
def followed_by(count: int) -> User:
    """An account with that many followers, who are made for it."""
    account = Account.objects.filter(handle=f"followed_by_{count}").first()
    if account is None:
        account = create_account(f"followed_by_{count}")
        skip_foreign_key_checks()
        execute(_ADD_CROWD, {"stem": f"fan_{count}_", "count": count, "author": account.id})
        Account.objects.filter(id=account.id).update(follower_count=count)
        execute("ANALYZE graph_account, graph_follow")
    return User.of(account.id)


def followers_of(user: User) -> list[int]:
    statement = "SELECT follower_id FROM graph_follow WHERE followee_id = %(user)s ORDER BY 1"
    return [id_ for (id_,) in query(statement, {"user": user.id})]


@transaction.atomic
def account_with(
    handle: str, *, followers: Sequence[int] = (), following: Sequence[int] = ()
) -> User:
    account = Account.objects.filter(handle=handle).first()
    if account is None:
        account = create_account(handle)
        pairs = [(id_, account.id) for id_ in followers] + [(account.id, id_) for id_ in following]
        execute(
            "INSERT INTO graph_follow (follower_id, followee_id)"
            " SELECT * FROM unnest(%(ones)s::bigint[], %(others)s::bigint[])",
            {"ones": id_array(p[0] for p in pairs), "others": id_array(p[1] for p in pairs)},
        )
        count_follows(pairs, +1)
    return User.of(account.id)


def give_full_timelines(reader_ids: Sequence[int]) -> None:
    full = list(range(settings.FEED_TIMELINE_SIZE, 0, -1))
    for reader_id in reader_ids:
        store.rebuild(reader_id, 0, lambda count: full)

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


def crowd(count: int) -> list[int]:
    ((present,),) = query("SELECT count(*) FROM graph_account WHERE handle ~ '^crowd_'")
    if present < count:
        execute(
            "INSERT INTO graph_account (handle, password, is_superuser)"
            " SELECT 'crowd_' || generate_series(%(first)s::int, %(count)s::int), '!', false",
            {"first": present + 1, "count": count},
        )
        execute("ANALYZE graph_account")
    statement = "SELECT id FROM graph_account WHERE handle ~ '^crowd_' ORDER BY 1 LIMIT %(count)s"
    return [id_ for (id_,) in query(statement, {"count": count})]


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

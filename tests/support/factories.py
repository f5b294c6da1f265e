import factory
from factory.django import DjangoModelFactory

from feedsite.database import execute, query
from graph.follows import count_follows
from graph.models import Account


class AccountFactory(DjangoModelFactory):
    class Meta:
        model = Account

    handle = factory.Sequence(lambda number: f"account_{number}")
    external_id = factory.SelfAttribute("handle")


def add_followers(author_id: int, count: int) -> list[int]:
    """Many new followers at once. Returns their ids."""
    rows = query(
        "INSERT INTO graph_account (handle, password, is_superuser)"
        " SELECT 'f' || left(md5(random()::text), 20), '!', false"
        " FROM generate_series(1, %(count)s) RETURNING id",
        {"count": count},
    )
    ids = [id_ for (id_,) in rows]
    execute(
        "INSERT INTO graph_follow (follower_id, followee_id)"
        " SELECT unnest(%(ids)s::bigint[]), %(author)s",
        {"ids": ids, "author": author_id},
    )
    count_follows([(id_, author_id) for id_ in ids], +1)
    return ids

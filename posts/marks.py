"""Which posts a viewer has liked or reposted."""

from collections.abc import Collection, Sequence

import msgspec

from feedsite.database import execute, id_array, query, read_sql
from feedsite.keys import KeyFamily
from feedsite.packing import pack_ids, unpack_ids
from feedsite.versioned import VersionedCache
from graph.accounts import no_such_user

# The marks on this many of the newest posts are cached. Older ones are looked up.
MAX_CACHED = 2000

_NEWEST = read_sql("posts", "newest_marks")
_AMONG = read_sql("posts", "marks_among")


class Marks(msgspec.Struct, frozen=True, gc=False):
    """Ascending post ids."""

    liked: Sequence[int]
    reposted: Sequence[int]


class CachedMarks(msgspec.Struct, array_like=True, frozen=True, gc=False):
    liked: bytes
    reposted: bytes
    # Both lists are complete from this post id up.
    floor: int

    def on(self, account_id: int, post_ids: Collection[int]) -> Marks:
        if self.floor and min(post_ids, default=self.floor) < self.floor:
            return look_up_marks(account_id, post_ids)
        return Marks(unpack_ids(self.liked), unpack_ids(self.reposted))


def look_up_marks(account_id: int, post_ids: Collection[int]) -> Marks:
    return Marks(*query(_AMONG, {"account": account_id, "posts": id_array(post_ids)})[0])


def _load(account_id: int) -> CachedMarks:
    ((liked, reposted),) = query(_NEWEST, {"account": account_id, "limit": MAX_CACHED})
    floor = max([ids[-1] for ids in (liked, reposted) if len(ids) == MAX_CACHED], default=0)
    return CachedMarks(pack_ids(liked[::-1]), pack_ids(reposted[::-1]), floor)


MARKS = VersionedCache(KeyFamily("m"), CachedMarks, _load)


def renew_marks(account_id: int) -> None:
    """Also locks the account, so its own likes and reposts happen one at a time."""
    if not execute(
        "UPDATE graph_account SET marks_version = feed_next_version(marks_version)"
        " WHERE id = %(account)s AND deleted_at IS NULL",
        {"account": account_id},
    ):
        raise no_such_user()

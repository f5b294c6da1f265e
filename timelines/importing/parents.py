"""Ties one batch's replies to the posts they answer, stored already or earlier in the batch."""

from collections import Counter
from collections.abc import Collection

from feedsite.database import execute, id_array, query
from feedsite.errors import Invalid
from posts.records import POSTS


class Parents:
    def __init__(self, external_ids: Collection[str]) -> None:
        rows = query(
            "SELECT external_id, id FROM posts_post WHERE external_id = ANY(%(ids)b::text[])",
            {"ids": list(external_ids)},
        )
        self._ids: dict[str | None, int] = dict(rows)
        self._stored = set(self._ids.values())
        self._replies: Counter[int] = Counter()

    def add(self, external_id: str | None, post_id: int) -> None:
        self._ids[external_id] = post_id

    def answer(self, external_id: str) -> int | None:
        if not external_id:
            return None
        if external_id not in self._ids:
            raise Invalid(
                f"reply_to names {external_id!r}, and no post has that external id."
                " If it comes later in the file, run the import again."
            )
        self._replies[self._ids[external_id]] += 1
        return self._ids[external_id]

    def count_replies(self) -> None:
        execute(
            "UPDATE posts_post SET reply_count = reply_count + added.replies"
            " FROM unnest(%(ids)s::bigint[], %(counts)s::int[]) AS added (id, replies)"
            " WHERE posts_post.id = added.id",
            {"ids": id_array(self._replies), "counts": id_array(self._replies.values())},
        )
        POSTS.invalidate(self._stored & self._replies.keys())

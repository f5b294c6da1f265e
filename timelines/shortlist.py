"""Puts hundreds of candidates through the feed rule, decoding only those that could differ."""

from collections.abc import Collection, Sequence

import numpy as np

from posts.loading import Reader
from posts.outlines import Outlines, table_in, table_of
from posts.presentation import PostView, present
from posts.records import POSTS, PostRecord
from ranking.features import Shortlist
from timelines.rule import stand_ins
from timelines.sifting import judge


class Contenders:
    """The loaded candidates of a ranked feed."""

    def __init__(self, reader: Reader, ids: Sequence[int]) -> None:
        self._context = reader.context
        self._values = POSTS.get_values(ids, reader.viewer.stale)
        self._table = table_in(filter(None, map(self._values.get, ids)))
        outlines = Outlines(*self._table)
        self._stand_ins = stand_ins(outlines, reader.context)
        self._is_judged = self._stand_ins == np.arange(len(outlines.id))
        self._judged: list[int] = outlines.id[self._is_judged].tolist()
        self._loaded = reader.load_around(self._decode(self._judged), marked=ids)

    def shortlist(self) -> Shortlist:
        passed = np.zeros_like(self._is_judged)
        passed[self._is_judged] = list(map(bool, judge(self._context, self._loaded, self._judged)))
        table = self._table[:, passed[self._stand_ins]]
        items, shown = Outlines(*table), table.copy("K")
        is_repost = items.original_id != 0
        originals = map(self._loaded.posts.__getitem__, items.original_id[is_repost].tolist())
        shown[:, is_repost] = table_of(originals)
        posts = Outlines(*shown)
        return Shortlist(items, posts, lambda: self._texts(posts.id.tolist()))

    def present(self, ids: Sequence[int]) -> list[PostView]:
        return [present(item, self._loaded) for item in self._decode(ids).values()]

    def _texts(self, ids: Sequence[int]) -> list[str]:
        posts = POSTS.decode(self._values) | self._loaded.posts
        return [posts[id_].content for id_ in ids]

    def _decode(self, ids: Collection[int]) -> dict[int, PostRecord]:
        return POSTS.decode({id_: self._values[id_] for id_ in ids})

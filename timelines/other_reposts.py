"""Finds the other reposts of a post that might already have put it in a reader's feed."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from feedsite.database import id_array, query, read_sql
from feedsite.packing import unpack_ids
from graph.context import Context
from graph.profiles import AUTHOR_COLUMNS, author_from
from posts.loading import Loaded
from posts.records import PostRecord
from posts.reposters import MAX_REPOSTERS
from timelines.rule import Posts, repeated, window_start

_OTHER_REPOSTS = read_sql("timelines", "other_reposts").format(author_columns=AUTHOR_COLUMNS)


def contested_among(items: Iterable[PostRecord], loaded: Loaded, reader: Context) -> Posts:
    """Reposts of what the reader, or someone else they follow, may have reposted too."""
    return {
        item.id: item
        for item in items
        if item.original_id
        and (
            len(reposters := unpack_ids(loaded.reposters[item.original_id])) >= MAX_REPOSTERS
            or not reader.circle.intersection(reposters) <= {item.author_id}
        )
    }


def find_repeats(contested: Collection[PostRecord], loaded: Loaded, reader: Context) -> set[int]:
    """One statement for them all."""
    if not contested:
        return set()
    reposts: defaultdict[int, list[PostRecord]] = defaultdict(list)
    for item in contested:
        reposts[item.original_id].append(item)
    parameters = {
        "reader": reader.account_id,
        "following": len(reader.following),
        "originals": id_array(reposts),
        "counts": id_array(loaded.posts[id_].repost_count for id_ in reposts),
        "lowest": id_array(min(map(window_start, items)) for items in reposts.values()),
        "highest": id_array(max(item.id for item in items) for items in reposts.values()),
    }
    rows = query(_OTHER_REPOSTS, parameters)
    others = [PostRecord(row[1], row[2], gone=False, original_id=row[0]) for row in rows]
    return repeated(contested, others, [author_from(row[2:]) for row in rows], reader)

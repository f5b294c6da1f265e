"""Finds the other reposts of a post that might already have put it in a reader's feed."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from feedsite.database import id_array, query, read_sql
from graph.context import Context
from graph.profiles import AUTHOR_COLUMNS, Author, author_from
from posts.loading import Loaded
from posts.records import MAX_REPOSTERS, PostRecord
from timelines.rule import window_start

OtherReposts = Mapping[int, Sequence[tuple[PostRecord, Author]]]

_OTHER_REPOSTS = read_sql("timelines", "other_reposts").format(author_columns=AUTHOR_COLUMNS)


def is_contested(repost: PostRecord, loaded: Loaded, reader: Context) -> bool:
    """Whether the reader, or someone else they follow, may have reposted the same post."""
    reposters = loaded.posts[repost.original_id].reposters
    return len(reposters) >= MAX_REPOSTERS or any(
        other != repost.author_id and reader.is_or_follows(other) for other in reposters
    )


def load_other_reposts(loaded: Loaded, reader: Context) -> OtherReposts:
    """By original, for every contested repost that is loaded, in one statement."""
    reposts: defaultdict[int, list[PostRecord]] = defaultdict(list)
    for item in loaded.posts.values():
        if item.original_id and is_contested(item, loaded, reader):
            reposts[item.original_id].append(item)
    parameters = {
        "reader": reader.account_id,
        "following": len(reader.following),
        "originals": id_array(reposts),
        "counts": id_array(loaded.posts[id_].repost_count for id_ in reposts),
        "lowest": id_array(min(map(window_start, items)) for items in reposts.values()),
        "highest": id_array(max(item.id for item in items) for items in reposts.values()),
    }
    others: defaultdict[int, list[tuple[PostRecord, Author]]] = defaultdict(list)
    for original_id, id_, *columns in query(_OTHER_REPOSTS, parameters):
        author = author_from(tuple(columns))
        others[original_id].append((PostRecord(id_, author.id, gone=False), author))
    return others

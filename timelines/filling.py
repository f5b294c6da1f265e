"""Fills one page: candidates, then bulk load, then the rule, then presentation."""

from collections.abc import Collection
from dataclasses import dataclass, field

from graph.gate import Viewer
from posts.loading import load_posts
from posts.presentation import PostView, present
from timelines.candidates import Candidates
from timelines.rule import belongs_in_feed

# How many candidates each refill looks at when the rule has left a page short.
REFILLS = (50, 150, 400, 800)


@dataclass(slots=True)
class Filled:
    # Every candidate from this id up has been shown or dropped.
    position: int
    has_more: bool = True
    posts: list[PostView] = field(default_factory=list)
    examined: list[int] = field(default_factory=list)


def fill_page(
    viewer: Viewer,
    candidates: Candidates,
    limit: int,
    *,
    before: int,
    after: int = 0,
    skip: Collection[int] = (),
) -> Filled:
    page = Filled(position=before)
    # One item beyond the page is judged too, so `has_more` does not promise an empty page.
    for wanted in (limit + 1 + len(skip), *REFILLS):
        ids = candidates.take(wanted, before=page.position, after=after)
        loaded = load_posts([id_ for id_ in ids if id_ not in skip] if skip else ids, viewer.stale)
        for id_ in ids:
            item = loaded.posts.get(id_)
            if item is not None and belongs_in_feed(item, candidates.context):
                if len(page.posts) == limit:
                    return page
                page.posts.append(present(item, loaded))
            page.examined.append(id_)
            page.position = id_
        if len(ids) < wanted:
            page.has_more = False
            break
    return page

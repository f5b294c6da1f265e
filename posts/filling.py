"""Fills one page from candidates, some of which the reader is not to be shown."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from posts.presentation import PostView

# How many candidates each refill looks at when too many were dropped.
REFILLS = (50, 150, 400, 800)

# Given a count and a position, that many further ids; fewer only at the end.
Take = Callable[[int, int], list[int]]
# For each id in turn, its view, or None if it is dropped.
Sift = Callable[[list[int]], Iterable[PostView | None]]


@dataclass(slots=True)
class Filled:
    # Every candidate as far as this id has been shown or dropped.
    position: int
    has_more: bool = True
    posts: list[PostView] = field(default_factory=list)
    examined: list[int] = field(default_factory=list)


def fill_page(take: Take, sift: Sift, limit: int, start: int, spare: int = 0) -> Filled:
    page = Filled(position=start)
    # One item beyond the page is judged too, so `has_more` does not promise an empty page.
    for wanted in (limit + 1 + spare, *REFILLS):
        ids = take(wanted, page.position)
        for id_, view in zip(ids, sift(ids), strict=True):
            if view is not None:
                if len(page.posts) == limit:
                    return page
                page.posts.append(view)
            page.examined.append(id_)
            page.position = id_
        if len(ids) < wanted:
            page.has_more = False
            break
    return page

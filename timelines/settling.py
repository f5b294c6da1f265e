"""The settled mark: the id up to which no post can still arrive in anyone's feed."""

from datetime import timedelta

import msgspec

from feedsite.database import execute, query, read_sql
from graph.gate import Viewer
from posts.writing import WRITING_MARKER_CLASS
from timelines.signals import CONSUMER

# A post dated up to this far back by its sender's clock still counts as an arrival.
GRACE = timedelta(seconds=5)

_WRITTEN_THROUGH = read_sql("timelines", "written_through")
_DELIVERED_THROUGH = read_sql("timelines", "delivered_through")


def record_settled_mark() -> None:
    settled_id, _ = _measure()
    execute(
        "UPDATE graph_sharedstate"
        " SET settled_id = greatest(settled_id, %(id)s), settled_at = now()",
        {"id": settled_id},
    )


def with_fresh_mark(viewer: Viewer) -> Viewer:
    """Beat keeps the gate's mark fresh. Without beat, the reader works it out."""
    if viewer.settled_lately:
        return viewer
    settled_id, pull_version = _measure()
    return msgspec.structs.replace(viewer, settled_id=settled_id, pull_version=pull_version)


def _measure() -> tuple[int, int]:
    # Two statements, in this order: a post that commits between them is seen by the second.
    ((written,),) = query(_WRITTEN_THROUGH, {"grace": GRACE, "marker_class": WRITING_MARKER_CLASS})
    ((settled_id, pull_version),) = query(
        _DELIVERED_THROUGH, {"written": written, "consumer": CONSUMER}
    )
    return settled_id, pull_version

from graph.erasure import ACCOUNT_DELETED
from outbox.chores import every
from outbox.events import BULK, FANOUT, subscribe
from posts.counts import COUNTS_CHANGED, fold_counts
from posts.moderation.decisions import DECIDED
from posts.moderation.evidence import (
    release_after_appeal_period,
    release_after_decision,
    release_after_delete,
)
from posts.removal import ERASE_CONTENT, POST_DELETED, erase_content

subscribe("counts", COUNTS_CHANGED, fold_counts, FANOUT)
subscribe("evidence", POST_DELETED, release_after_delete, FANOUT)
subscribe("evidence", DECIDED, release_after_decision, FANOUT)
for kind in (ACCOUNT_DELETED, ERASE_CONTENT):
    subscribe("posts", kind, erase_content, BULK)

every(3600, release_after_appeal_period)

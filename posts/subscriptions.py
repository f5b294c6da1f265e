from graph.events import ACCOUNT_DELETED
from outbox.chores import every
from outbox.events import BULK, FANOUT, subscribe
from outbox.webhooks.delivery import offer_to_webhooks
from posts import descriptions
from posts.counts import COUNTS_CHANGED, fold_counts
from posts.likes import POST_LIKED, POST_UNLIKED
from posts.moderation.decisions import DECIDED
from posts.moderation.evidence import (
    release_after_appeal_period,
    release_after_decision,
    release_after_delete,
)
from posts.moderation.reports import REPORTED
from posts.removal import ERASE_CONTENT, POST_DELETED, erase_content
from posts.writing import POST_CREATED, POST_EDITED

subscribe("counts", COUNTS_CHANGED, fold_counts, FANOUT)
subscribe("evidence", POST_DELETED, release_after_delete, FANOUT)
subscribe("evidence", DECIDED, release_after_decision, FANOUT)
for kind in (ACCOUNT_DELETED, ERASE_CONTENT):
    subscribe("posts", kind, erase_content, BULK)

for kind in (POST_CREATED, POST_EDITED, POST_DELETED):
    offer_to_webhooks(kind, descriptions.describe_post_event)
for kind in (POST_LIKED, POST_UNLIKED):
    offer_to_webhooks(kind, descriptions.describe_like_event)
offer_to_webhooks(REPORTED, descriptions.describe_report_event)
offer_to_webhooks(DECIDED, descriptions.describe_decision_event)

every(3600, release_after_appeal_period)

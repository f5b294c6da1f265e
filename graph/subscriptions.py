from graph import events
from graph.attempts import prune_attempts
from graph.erasure import ERASE_TIES, erase_ties
from graph.logins import prune_expired_sessions
from graph.tokens import prune_expired_tokens
from outbox.chores import every
from outbox.events import BULK, subscribe
from outbox.webhooks.delivery import offer_to_webhooks

every(10, prune_expired_tokens)
every(60, prune_expired_sessions)
every(10, prune_attempts)

for kind in (events.ACCOUNT_DELETED, ERASE_TIES):
    subscribe("graph", kind, erase_ties, BULK)

for kind in (events.ACCOUNT_CREATED, events.ACCOUNT_UPDATED, events.ACCOUNT_DELETED):
    offer_to_webhooks(kind, events.describe_account_event)
for kind in (events.FOLLOW_REQUESTED, events.FOLLOW_CREATED, events.FOLLOW_ENDED):
    offer_to_webhooks(kind, events.describe_follow_event)

from graph.attempts import prune_attempts
from graph.erasure import ACCOUNT_DELETED, ERASE_TIES, erase_ties
from graph.logins import prune_expired_sessions
from graph.tokens import prune_expired_tokens
from outbox.chores import every
from outbox.events import BULK, subscribe

every(10, prune_expired_tokens)
every(60, prune_expired_sessions)
every(10, prune_attempts)

for kind in (ACCOUNT_DELETED, ERASE_TIES):
    subscribe("graph", kind, erase_ties, BULK)

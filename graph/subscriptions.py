from graph.tokens import prune_expired_tokens
from outbox.chores import every

every(10, prune_expired_tokens)

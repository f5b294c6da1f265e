from outbox import heartbeats
from outbox.chores import every
from outbox.dead_letters import prune_dead_letters
from outbox.invalidation import sweep_invalidations

every(0.5, sweep_invalidations)
every(heartbeats.EVERY_SECONDS, heartbeats.record_heartbeat)
every(3600, prune_dead_letters)

from outbox.chores import every
from outbox.invalidation import sweep_invalidations

every(0.5, sweep_invalidations)

from graph.events import ACCOUNT_DELETED
from outbox.events import BULK, FANOUT, subscribe
from posts.interactions import INTERACTED
from ranking.affinity import ERASE_AFFINITIES, erase_affinities, record_interaction

subscribe("affinity", INTERACTED, record_interaction, FANOUT)
for kind in (ACCOUNT_DELETED, ERASE_AFFINITIES):
    subscribe("affinity", kind, erase_affinities, BULK)

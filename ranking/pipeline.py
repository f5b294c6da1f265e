"""Features, then scoring, then diversity."""

import time

import msgspec
from django.conf import settings

from ranking.diversity import diversify
from ranking.features import Shortlist, features_of, load_relationships
from ranking.scorer_pool import pool_for
from ranking.scoring import Features, Parts, Weights, score
from ranking.stages import Stages
from ranking.weights import active_weights

MAX_CANDIDATES = 500


class Ranked(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """Best first."""

    packed_ids: bytes
    weights_version: int
    # Only when asked for.
    parts: dict[str, list[float]] | None


def rank(stages: Stages, reader_id: int, shortlist: Shortlist, explain: bool) -> Ranked:
    """Raises Abandoned if a stage fails or passes its budget."""
    with stages.optional():
        version, weights = active_weights()
        if not len(shortlist.items.id):
            return Ranked(b"", version, {} if explain else None)
        hours, author_ids = time.time() / 3600, set(shortlist.items.author_id.tolist())
        relationships = load_relationships(reader_id, author_ids, hours)
        items = features_of(reader_id, shortlist, relationships, hours)
        stages.finish(then="scoring")
        parts = _score(stages, items, weights)
        stages.finish(then="diversity")
        places, columns = diversify(items, parts, weights)
        stages.finish()
    reasons = {name: part[places].tolist() for name, part in columns.items()} if explain else None
    return Ranked(items.item_id[places].tobytes(), version, reasons)


def _score(stages: Stages, items: Features, weights: Weights) -> Parts:
    if not settings.FEED_SCORER:
        return score(items, weights)
    pool = pool_for(settings.FEED_SCORER)
    pool.await_first_start()
    stages.begin("scoring")
    return pool.score(items, weights, stages.budget)

"""Features, then scoring, then diversity."""

import time
from functools import partial

import msgspec
from django.conf import settings
from django.utils.module_loading import import_string

from ranking.diversity import Order, diversify
from ranking.features import Shortlist, features_of, load_relationships
from ranking.scoring import Features, Scorer, Weights, score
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
    with stages.optional_stage("features"):
        version, weights = active_weights()
        if not len(shortlist.items.id):
            return Ranked(b"", version, {} if explain else None)
        hours, author_ids = time.time() / 3600, set(shortlist.items.author_id.tolist())
        relationships = load_relationships(reader_id, author_ids, hours)
        items = features_of(reader_id, shortlist, relationships, hours)
    scorer: Scorer = import_string(settings.FEED_SCORER)
    ids = items.item_id.copy()  # Out of the scorer's reach.
    work = partial(_order, stages, scorer, items, weights)
    # Only a team's own scorer can hang, and so is worth the cost of another thread.
    places, parts = work() if scorer is score else stages.run_apart(work)
    reasons = {name: part[places].tolist() for name, part in parts.items()} if explain else None
    return Ranked(ids[places].tobytes(), version, reasons)


def _order(stages: Stages, scorer: Scorer, items: Features, weights: Weights) -> Order:
    with stages.optional_stage("scoring"):
        parts = scorer(items, weights)
    with stages.optional_stage("diversity"):
        return diversify(items, parts, weights)

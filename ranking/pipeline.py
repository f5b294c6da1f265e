"""Features, then scoring, then diversity."""

import time
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from django.conf import settings
from django.utils.module_loading import import_string

from posts.records import PostRecord
from ranking.diversity import diversify
from ranking.features import load_features
from ranking.scoring import Scorer
from ranking.stages import Stages
from ranking.weights import active_weights

MAX_CANDIDATES = 500


class Ranked(NamedTuple):
    """Best first."""

    ids: list[int]
    weights_version: int
    # Only when asked for.
    parts: dict[str, list[float]] | None


def rank(
    stages: Stages,
    reader_id: int,
    items: Sequence[PostRecord],
    posts: Mapping[int, PostRecord],
    explain: bool,
) -> Ranked:
    """Raises Abandoned if a stage fails or passes its budget."""
    if not items:
        return Ranked([], 0, {} if explain else None)
    return stages.run_guarded(partial(_rank, stages, reader_id, items, posts, explain))


def _rank(
    stages: Stages,
    reader_id: int,
    items: Sequence[PostRecord],
    posts: Mapping[int, PostRecord],
    explain: bool,
) -> Ranked:
    with stages.stage("features"):
        version, weights = active_weights()
        features = tuple(load_features(reader_id, items, posts, time.time() / 3600))
    with stages.stage("scoring"):
        scorer: Scorer = import_string(settings.FEED_SCORER)
        parts = scorer(features, weights)
    with stages.stage("diversity"):
        places, parts = diversify(features, parts, weights)
        reasons = None
        if explain:
            reasons = {
                name: [float(part[place]) for place in places] for name, part in parts.items()
            }
    return Ranked([items[place].id for place in places], version, reasons)

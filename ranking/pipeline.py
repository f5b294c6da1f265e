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
from ranking.scoring import Features, Scorer, Weights, score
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
    with stages.optional_stage("features"):
        version, weights = active_weights()
        features = tuple(load_features(reader_id, items, posts, time.time() / 3600))
    scorer: Scorer = import_string(settings.FEED_SCORER)
    work = partial(_order, stages, scorer, features, weights, explain)
    # Only a team's own scorer can hang, and so is worth the cost of another thread.
    places, reasons = work() if scorer is score else stages.run_apart(work)
    return Ranked([items[place].id for place in places], version, reasons)


def _order(
    stages: Stages, scorer: Scorer, features: Sequence[Features], weights: Weights, explain: bool
) -> tuple[list[int], dict[str, list[float]] | None]:
    with stages.optional_stage("scoring"):
        parts = scorer(features, weights)
    with stages.optional_stage("diversity"):
        places, parts = diversify(features, parts, weights)
        if not explain:
            return places, None
        return places, {name: [float(part[at]) for at in places] for name, part in parts.items()}

"""How interactions add up to a relationship, and how they fade."""

from collections.abc import Sequence

import msgspec

from ranking.scoring import WORTH

LATELY_HALF_LIFE_HOURS = 24
OVERALL_HALF_LIFE_HOURS = 30 * 24
# The strength at which a relationship counts for half of its most.
HALFWAY = 3.0
# Of each pair's interactions, only the latest are summed.
MAX_SUMMED = 100


class Strength(msgspec.Struct, frozen=True, gc=False):
    lately: float
    overall: float
    as_of_hours: float

    def at(self, hours: float) -> "Strength":
        passed = max(0.0, hours - self.as_of_hours)
        return Strength(
            self.lately * 0.5 ** (passed / LATELY_HALF_LIFE_HOURS),
            self.overall * 0.5 ** (passed / OVERALL_HALF_LIFE_HOURS),
            hours,
        )


# Outgoing, incoming and lately, as in `Features`.
Relationship = tuple[float, float, float]

NO_STRENGTH = Strength(0.0, 0.0, 0.0)
STRANGERS: Relationship = (0.0, 0.0, 0.0)


def strength_of(interactions: Sequence[tuple[str, float]]) -> Strength:
    """Takes each one's kind and hour, oldest first."""
    total = NO_STRENGTH
    for kind, hours in interactions[-MAX_SUMMED:]:
        faded = total.at(hours)
        total = Strength(faded.lately + WORTH[kind], faded.overall + WORTH[kind], hours)
    return total


def relationship_at(hours: float, outgoing: Strength, incoming: Strength) -> Relationship:
    outgoing, incoming = outgoing.at(hours), incoming.at(hours)
    return (_saturated(outgoing.overall), _saturated(incoming.overall), _saturated(incoming.lately))


def _saturated(strength: float) -> float:
    return strength / (strength + HALFWAY)

"""An account's seal is a random value in Redis. Every pass that was made under it ends with it."""

from feedsite.keys import KeyFamily
from outbox.invalidation import invalidate

SEALS = KeyFamily("g")


def void_passes(*account_ids: int) -> None:
    """Call this in any transaction that takes access or content away from these readers."""
    invalidate(SEALS.of_each(account_ids))

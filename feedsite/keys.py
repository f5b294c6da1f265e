"""Names of Redis keys."""

import re
from collections.abc import Iterable, Iterator

from django.conf import settings

# Raise this when any stored value changes shape: old keys are then never read, and expire.
# Processes of two formats must not run together, so the changelog has to say so.
FORMAT_VERSION = 2
# An owner's keys share a Redis Cluster slot, and so do enough owners to batch writes by slot.
SHARDS = 256


def key_prefix() -> str:
    return f"{settings.FEED_REDIS_PREFIX}:{FORMAT_VERSION}:"


def family_of(key: bytes) -> str:
    """The letter of its kind, or an empty string for a key of any other shape."""
    shape = rf"{re.escape(key_prefix())}\{{\d+\}}([a-z])"
    return match[1] if (match := re.match(shape, key.decode(errors="replace"))) else ""


class KeyFamily:
    """One kind of key, with one key for each owner."""

    def __init__(self, letter: str) -> None:
        self.pattern = re.sub(r"[][*?\\]", r"\\\g<0>", key_prefix()) + f"{{*}}{letter}*"
        prefix = key_prefix().replace("%", "%%")
        self._templates = [f"{prefix}{{{shard}}}{letter}%d".encode() for shard in range(SHARDS)]

    def of(self, owner_id: int) -> bytes:
        return self._templates[owner_id % SHARDS] % owner_id

    def of_each(self, owner_ids: Iterable[int]) -> list[bytes]:
        templates = self._templates
        return [templates[owner_id % SHARDS] % owner_id for owner_id in owner_ids]

    @staticmethod
    def owners(keys: Iterable[bytes]) -> Iterator[int]:
        return (int(key.rpartition(b"}")[2][1:]) for key in keys)

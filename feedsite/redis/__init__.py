"""The product's access to Redis: each thread's link, scripts, and the commonest calls."""

import hashlib
import os
import random
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any

from django.conf import settings
from redis.exceptions import NoScriptError

from feedsite.redis.cluster import ClusterLink
from feedsite.redis.links import (
    UNREACHABLE,
    Keys,
    Link,
    SoleLink,
    Spread,
    raise_failure,
    replies_of,
)
from feedsite.redis.node import STAMP_BYTES, Argument, Command, RedisFull, RedisUnavailable
from feedsite.redis.slots import Slots

__all__ = [
    "STAMP_BYTES",
    "UNREACHABLE",
    "Command",
    "Keys",
    "RedisFull",
    "RedisUnavailable",
    "Script",
    "Spread",
    "delete",
    "jittered",
    "link",
    "raise_failure",
    "read_values",
    "replies_of",
]

link: Link = ClusterLink(Slots(settings.REDIS_SEEDS)) if settings.REDIS_SEEDS else SoleLink()
os.register_at_fork(after_in_child=link.reset)


class Script:
    """A Lua script made of files in a package's `lua` folder."""

    def __init__(self, package: str, *names: str) -> None:
        folder = files(package).joinpath("lua")
        self._source = b"\n".join(folder.joinpath(f"{name}.lua").read_bytes() for name in names)
        self._digest = hashlib.sha1(self._source, usedforsecurity=False).hexdigest()

    def __call__(self, key: bytes, *arguments: Argument) -> Any:
        return replies_of(self.over([key], lambda _: arguments))[0]

    def over(self, keys: Keys, arguments_for: Callable[[Keys], Sequence[Argument]]) -> Spread:
        """As `Link.spread`."""

        def run(keys: Keys, *script: Argument) -> Spread:
            return link.spread(keys, lambda some: (*script, len(some), *some, *arguments_for(some)))

        spread = run(keys, "EVALSHA", self._digest)
        unknown = [
            key for some, reply in spread if isinstance(reply, NoScriptError) for key in some
        ]
        if not unknown:
            return spread
        known = [part for part in spread if not isinstance(part[1], NoScriptError)]
        return known + run(unknown, "EVAL", self._source)


def jittered(seconds: int) -> int:
    """Up to a fifth less, so that keys written together do not expire together."""
    return random.randint(seconds * 4 // 5, seconds)


def read_values(keys: Keys) -> Sequence[bytes | None]:
    try:
        values: list[bytes | None] = link.call("MGET", *keys) if keys else []
    except RedisUnavailable:
        return [UNREACHABLE] * len(keys)
    return values


def delete(keys: Keys) -> int:
    return sum(replies_of(link.spread(keys, lambda some: ("DEL", *some))))

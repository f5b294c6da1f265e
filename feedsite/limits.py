"""Rate limits. Each is a Redis counter whose window opens with its first use."""

from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from hashlib import blake2b
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

from django.conf import settings
from django.http import HttpRequest

from feedsite.errors import RateLimited
from feedsite.keys import KeyFamily
from feedsite.redis import Command, RedisUnavailable, link


class Activity(StrEnum):
    """Each has its allowance in `settings.FEED_RATES`."""

    READ = "read"
    POST = "post"
    FOLLOW = "follow"
    ENGAGE = "engage"
    REPORT = "report"
    SIGNUP = "signup"
    LOGIN = "login"
    LOGIN_HANDLE = "login_handle"
    LOGIN_ADDRESS = "login_address"


COUNTERS = {activity: KeyFamily(f"r:{activity}:") for activity in Activity}


@dataclass(frozen=True, slots=True)
class Meter:
    activity: Activity
    owner_id: int

    @classmethod
    def named(cls, activity: Activity, name: str) -> "Meter":
        digest = blake2b(name.encode(errors="replace"), digest_size=7).digest()
        return cls(activity, int.from_bytes(digest))

    def charge(self) -> None:
        """Without Redis this lets the caller through: an outage must not stop the site."""
        with suppress(RedisUnavailable):
            self.charge_along()

    def charge_along(self, *commands: Command) -> list[Any]:
        """Charges in the round trip of other commands, and returns their replies."""
        if not settings.FEED_RATE_LIMITS:
            return link.call_many(*commands) if commands else []
        key = COUNTERS[self.activity].of(self.owner_id)
        allowed, seconds = settings.FEED_RATES[self.activity]
        used, _, *replies = link.call_many(("INCR", key), ("EXPIRE", key, seconds, "NX"), *commands)
        if used > allowed:
            wait = max(1, -(-link.call("PTTL", key) // 1000))
            raise RateLimited(
                f"The {self.activity.replace('_', ' ')} limit is {allowed} in {_in_words(seconds)}."
                f" Try again in {_in_words(wait)}.",
                retry_after=wait,
            )
        return replies

    def reset(self) -> None:
        with suppress(RedisUnavailable):
            link.call("DEL", COUNTERS[self.activity].of(self.owner_id))


def _in_words(seconds: int) -> str:
    count, unit = (seconds, "second") if seconds < 120 else (-(-seconds // 60), "minute")
    return f"{count} {unit}{'s' * (count != 1)}"


def call_metered(meter: Meter | None, *commands: Command) -> list[Any]:
    """One round trip, which also charges the meter if the caller has one."""
    return meter.charge_along(*commands) if meter else link.call_many(*commands)


def client_network(request: HttpRequest) -> str:
    """The client's address or, for IPv6, the /64 that one household is given."""
    text = request.META.get("REMOTE_ADDR", "")
    with suppress(ValueError):
        if isinstance(address := ip_address(text), IPv6Address):
            return str(address.ipv4_mapped or ip_network((address, 64), strict=False))
    return str(text)

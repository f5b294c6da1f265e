"""Rate limits. Each is a Redis counter whose window opens with its first use."""

from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from ipaddress import IPv6Address, ip_address, ip_network
from math import ceil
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
    EXPORT = "export"
    SIGNUP = "signup"
    LOGIN = "login"
    LOGIN_HANDLE = "login_handle"
    LOGIN_ADDRESS = "login_address"


COUNTERS = {activity: KeyFamily(f"r:{activity}:") for activity in Activity}


@dataclass(frozen=True, slots=True)
class Meter:
    activity: Activity
    owner_id: int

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
            raise over_the_limit(self.activity, link.call("PTTL", key) / 1000)
        return replies


def over_the_limit(activity: Activity, seconds_left: float) -> RateLimited:
    (allowed, seconds), wait = settings.FEED_RATES[activity], max(1, ceil(seconds_left))
    return RateLimited(
        f"The {activity.replace('_', ' ')} limit is {allowed} in {_in_words(seconds)}."
        f" Try again in {_in_words(wait)}.",
        retry_after=wait,
    )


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

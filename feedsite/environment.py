"""Reads settings from the environment and `.env`, and refuses a bad value by name."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path

import environ
from django.core.exceptions import ImproperlyConfigured

ON = ("1", "true", "yes", "on")
OFF = ("0", "false", "no", "off")

env = environ.Env()
env.read_env(Path.cwd() / ".env", encoding="utf-8-sig")


def read_switch(name: str, default: bool) -> bool:
    # django-environ reads any unknown word as false, so a typo would turn HTTPS off.
    value = env.str(name, "").strip().lower()
    if value and value not in ON + OFF:
        raise ImproperlyConfigured(f"{name} must be on or off, not {value!r}.")
    return value in ON if value else default


def read_number(name: str, default: int, *, lowest: int, highest: int) -> int:
    value = env.str(name, "").strip() or str(default)
    if not (value.isdecimal() and lowest <= int(value) <= highest):
        raise ImproperlyConfigured(
            f"{name} must be a whole number from {lowest} to {highest}, not {value!r}."
        )
    return int(value)


def read_networks(name: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(entry.strip()) for entry in env.list(name, default=[])]
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} takes addresses or networks: {error}.") from error


def read_rate(name: str, default: str) -> tuple[int, int]:
    value = env.str(name, "").strip() or default
    match = re.fullmatch(r"([1-9][0-9]{0,8})/([1-9][0-9]{0,8})", value)
    if match is None:
        raise ImproperlyConfigured(f"{name} must be COUNT/SECONDS, like {default}, not {value!r}.")
    return int(match[1]), int(match[2])

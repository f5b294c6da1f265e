"""The demo's material: its clubs, and what their members might write."""

import re
from functools import cache
from importlib.resources import files
from random import Random

import msgspec

from posts.writing import Draft
from timelines.demo.addresses import picture_url

EXTERNAL_PREFIX = "demo:"

_CHOICE = re.compile(r"\{(.*?)\}")


class Club(msgspec.Struct, frozen=True):
    name: str
    scene: str
    bios: list[str]
    posts: list[str]
    threads: list[list[str]]
    pictured: list[str]
    patterns: list[str]

    def improvise(self, chance: Random) -> str:
        pattern = chance.choice(self.patterns)
        return _CHOICE.sub(lambda options: chance.choice(options[1].split("|")), pattern)

    def with_pictures(self, caption: str, chance: Random) -> Draft:
        seeds = chance.sample(range(1000), chance.choice([1, 1, 1, 2, 3]))
        return Draft(caption, [picture_url(self.scene, seed) for seed in seeds])


@cache
def clubs() -> dict[str, Club]:
    source = files(__package__).joinpath("community.toml").read_bytes()
    return msgspec.toml.decode(source, type=dict[str, Club])


def member_prefix(club_handle: str) -> str:
    """How the external ids of a club's members begin."""
    return f"{EXTERNAL_PREFIX}{club_handle}:"

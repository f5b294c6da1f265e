"""The demo's accounts, and who follows whom. A member is named after a bird, not a person."""

from dataclasses import dataclass
from itertools import product
from random import Random
from zlib import crc32

from django.contrib.auth.models import Group
from django.utils.crypto import salted_hmac

from feedsite.database import copy_rows
from graph.accounts import create_account, lock_accounts
from graph.editing import set_access, update_profile
from graph.follows import count_follows, follow
from graph.models import Account
from posts.apps import MODERATORS
from timelines.demo.addresses import picture_url
from timelines.demo.clubs import EXTERNAL_PREFIX, clubs, member_prefix
from timelines.models import DemoPersona

READER, ADMIN, CELEBRITY = "reader", "admin", "morning_bulletin"
MEMBERS_EACH = 24
# Of each club, the reader follows the first few members, who write its best posts.
REGULARS_EACH = 4

_ADJECTIVES = (
    "amber brisk curious dusky early foggy gentle hardy idle jolly keen late mossy nimble"
    " patient quiet rusty sleepy tidy upland velvet windy"
)
_BIRDS = (
    "avocet bittern curlew dipper egret finch godwit heron ibis jay kestrel linnet magpie"
    " nightjar osprey plover raven swift teal wren"
)


@dataclass(frozen=True)
class Cast:
    reader: int
    private: int
    celebrity: int
    spammer: int
    # By club, its own account first.
    members: dict[str, list[int]]

    @property
    def everyone(self) -> list[int]:
        return [id_ for members in self.members.values() for id_ in members]


def demo_password(handle: str) -> str:
    """The same on every start, and different on every machine."""
    return salted_hmac("feedsite.demo", handle, algorithm="sha256").hexdigest()[:16]


def create_cast(chance: Random) -> Cast:
    Account.objects.create_superuser(ADMIN, demo_password(ADMIN))
    reader = _persona(READER, "Demo Reader", "Follows a bit of everything", demo_password(READER))
    celebrity = _persona(CELEBRITY, "Morning Bulletin", "So popular that its posts are pulled")
    private = _persona("walled_garden", "Walled Garden", "Private, with requests to answer")
    moderator = _persona("moderator", "Moderator", "Has reports waiting in the admin")
    _persona("newcomer", "Newcomer", "Follows no one yet")
    set_access(moderator, is_staff=True)
    Account.objects.get(id=moderator).groups.add(Group.objects.get(name=MODERATORS))
    names = list(product(_ADJECTIVES.split(), _BIRDS.split()))
    chance.shuffle(names)
    members = {}
    for handle, club in clubs().items():
        prefix = member_prefix(handle)
        members[handle] = [_create(handle, club.name, "The club's own account.", prefix)] + [
            _create("_".join(name), " ".join(name).title(), chance.choice(club.bios), prefix)
            for name in [names.pop() for _ in range(MEMBERS_EACH)]
        ]
    spammer = _create("best_deals_4u", "BEST DEALS 💰", "Click now!!!")
    cast = Cast(reader, private, celebrity, spammer, members)
    _connect(cast, moderator, chance)
    return cast


def _connect(cast: Cast, moderator: int, chance: Random) -> None:
    everyone = cast.everyone
    regulars = [id_ for members in cast.members.values() for id_ in members[:REGULARS_EACH]]
    pairs = {(cast.reader, id_) for id_ in (*regulars, cast.private)}
    for members in cast.members.values():
        for member in members:
            known = members[:REGULARS_EACH] + chance.sample(members, 5) + chance.sample(regulars, 5)
            pairs.update((member, other) for other in known)
    for persona in (cast.reader, cast.private, cast.celebrity, moderator):
        pairs.update((persona, other) for other in chance.sample(regulars, 20))
        pairs.update((fan, persona) for fan in chance.sample(regulars, 20))
    pairs.update((fan, cast.celebrity) for fan in (*everyone, cast.reader, cast.private, moderator))
    pairs.update((fan, cast.reader) for fan in (cast.private, moderator))
    # In bulk, as an import does: one at a time, these alone would take a quarter of a minute.
    follows = sorted(pair for pair in pairs if pair[0] != pair[1])
    chance.shuffle(follows)
    lock_accounts({id_ for pair in follows for id_ in pair})
    copy_rows("graph_follow", "follower_id, followee_id", follows)
    count_follows(follows, +1)
    update_profile(cast.private, is_private=True)
    for asker in chance.sample([id_ for id_ in everyone if id_ not in regulars], 3):
        follow(asker, cast.private)


def _persona(handle: str, name: str, role: str, password: str | None = None) -> int:
    account_id = _create(handle, name, f"{role}.", password=password)
    DemoPersona.objects.create(account_id=account_id, role=role)
    return account_id


def _create(
    handle: str, name: str, bio: str, prefix: str = EXTERNAL_PREFIX, password: str | None = None
) -> int:
    return create_account(
        handle,
        password=password,
        external_id=prefix + handle,
        display_name=name,
        bio=bio,
        avatar_url=picture_url("avatar", crc32(handle.encode())),
    ).id

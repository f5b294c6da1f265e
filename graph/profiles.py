"""The short profile shown beside each post, cached by account id."""

from collections.abc import Sequence

import msgspec

from feedsite.database import id_array, query
from feedsite.ids import USER
from feedsite.keys import KeyFamily
from outbox.cache import RecordCache


class ShortProfile(msgspec.Struct, frozen=True, gc=False):
    user_id: str
    handle: str
    display_name: str
    avatar_url: str | None


def _load(ids: Sequence[int]) -> dict[int, ShortProfile]:
    rows = query(
        "SELECT id, handle, display_name, avatar_url FROM graph_account"
        " WHERE id = ANY(%(ids)s::bigint[])",
        {"ids": id_array(ids)},
    )
    return {id_: ShortProfile(f"{USER}{id_}", *fields) for id_, *fields in rows}


PROFILES = RecordCache(KeyFamily("u"), ShortProfile, _load)

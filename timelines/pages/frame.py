"""What surrounds every page: the navigation, with what waits for the visitor."""

from typing import NamedTuple

from django.utils import timezone
from django.utils.safestring import SafeString

from feedsite.database import query, read_sql
from graph.models import Account
from posts.moderation.notices import RECENT
from timelines.pages.stencil import Stencil

MAX_BADGE = 99
SECTIONS = ("", "top", "people", "requests", "notices", "settings")

_NAVIGATION = Stencil("parts/navigation.html")
_WAITING = read_sql("timelines", "waiting")


class _Shape(NamedTuple):
    section: str
    is_private: bool
    is_staff: bool
    has_requests: bool
    has_notices: bool


class Frame(NamedTuple):
    navigation: SafeString
    has_notices: bool


def waiting_for(account_id: int) -> tuple[int, bool]:
    """How many ask to follow, and whether there is a recent notice."""
    parameters = {"account": account_id, "most": MAX_BADGE, "since": timezone.now() - RECENT}
    ((requests, has_notices),) = query(_WAITING, parameters)
    return requests, has_notices


def frame_of(path: str, account: Account, avatar: SafeString, has_database: bool = True) -> Frame:
    requests, has_notices = waiting_for(account.id) if has_database else (0, False)
    section = path.split("/")[1]
    if section not in SECTIONS:
        section = "profile" if section == f"@{account.handle}" else "other"
    shape = _Shape(section, account.is_private, account.is_staff, requests > 0, has_notices)
    navigation = _NAVIGATION.fill(
        shape,
        handle=account.handle,
        name=account.display_name or account.handle,
        avatar=avatar,
        requests=str(requests),
    )
    return Frame(navigation, has_notices)

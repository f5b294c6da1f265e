"""Fills an empty database with a small community, through the product's own writes."""

import random
import tomllib
from datetime import timedelta
from importlib.resources import files

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from feedsite.errors import Conflict
from graph.accounts import create_account
from graph.follows import follow
from graph.gate import viewer_for
from graph.models import Account
from posts.writing import Draft, create_post

READER = "reader"
ADMIN = "admin"
FOLLOWS_EACH = 5
HISTORY_MINUTES = 3 * 24 * 60


def demo_password(handle: str) -> str:
    """The same on every start, and different on every machine."""
    return salted_hmac("feedsite.demo", handle, algorithm="sha256").hexdigest()[:16]


@transaction.atomic
def ensure_community() -> Account:
    """Returns the account to log in as."""
    if reader := Account.objects.filter(external_id=f"demo:{READER}").first():
        return reader
    if Account.objects.exists():
        raise Conflict(
            "This database has real accounts, so the demo will not add its own."
            " Run `feedsite up`, or give the demo a database to itself."
        )
    Account.objects.create_superuser(ADMIN, demo_password(ADMIN))
    reader = _create(READER, "Demo Reader", demo_password(READER))
    topics = tomllib.loads(files(__package__).joinpath("community.toml").read_text("utf-8"))
    authors = {handle: _create(handle, topic["name"]).id for handle, topic in topics.items()}
    chance = random.Random(1)
    for handle, author_id in authors.items():
        follow(reader.id, author_id)
        others = [other for other in (reader.id, *authors.values()) if other != author_id]
        for other in chance.sample(others, FOLLOWS_EACH):
            follow(author_id, other)
        for content in topics[handle]["posts"]:
            age = timedelta(minutes=chance.uniform(1, HISTORY_MINUTES))
            create_post(viewer_for(author_id), Draft(content, created_at=timezone.now() - age))
    return reader


def _create(handle: str, name: str, password: str | None = None) -> Account:
    return create_account(
        handle, password=password, external_id=f"demo:{handle}", display_name=name
    )

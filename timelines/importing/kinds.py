"""The kinds of file, in the order in which they can be imported into an empty site."""

from typing import Any

from timelines.importing.avoiding import BlockImporter, MutedWordImporter, MuteImporter
from timelines.importing.batches import Importer
from timelines.importing.follows import FollowImporter
from timelines.importing.marks import LikeImporter, RepostImporter
from timelines.importing.posts import PostImporter
from timelines.importing.users import UserImporter

IMPORTERS: dict[str, type[Importer[Any]]] = {
    "users": UserImporter,
    "follows": FollowImporter,
    "posts": PostImporter,
    "reposts": RepostImporter,
    "likes": LikeImporter,
    "blocks": BlockImporter,
    "mutes": MuteImporter,
    "muted_words": MutedWordImporter,
}

"""Live writes on top of the imported history, so that feeds hold pushed and pulled posts."""

import random
from collections.abc import Sequence

from bench.client import Client, User, wait_until_drained
from bench.dataset import CELEBRITIES_EACH, sentence
from bench.report import Mismatch
from graph.models import Account, Follow
from posts.models import Post, Route

POSTS_FOR_EACH_READER = 3
CELEBRITY_ROUNDS = 2
ENGAGING = 0.4
EDITED_OR_DELETED = 0.05


def draw_readers(count: int, chance: random.Random) -> list[User]:
    # Everyone in the graph follows the added celebrities; a reader follows someone else too.
    accounts = Account.objects.filter(
        following_count__gt=CELEBRITIES_EACH, external_id__isnull=False
    )
    ids = list(accounts.order_by("external_id").values_list("id", flat=True))
    return [User.of(id_) for id_ in chance.sample(ids, min(count, len(ids)))]


def stir(client: Client, readers: Sequence[User], chance: random.Random) -> None:
    stars = [star.id for star in Account.objects.filter(external_id__startswith="celebrity_")]
    authors = stars * CELEBRITY_ROUNDS
    for reader in readers:
        client.call(reader, "GET", "/v1/feed")
        follows = Follow.objects.filter(follower_id=reader.id).exclude(followee_id__in=stars)
        followees = sorted(follows.values_list("followee_id", flat=True))
        authors += chance.choices([reader.id, *followees], k=POSTS_FOR_EACH_READER)
    chance.shuffle(authors)
    for author in map(User.of, authors):
        if author.id not in stars and chance.random() < ENGAGING:
            _engage(client, author, chance)
            continue
        path = f"/v1/posts/p_{client.post(author, sentence(chance))}"
        if author.id not in stars and chance.random() < EDITED_OR_DELETED:
            client.call(author, "PATCH", path, {"content": sentence(chance)})
            if chance.random() < 0.5:
                client.call(author, "DELETE", path)
    wait_until_drained(0.1)
    pulled = Post.objects.filter(author_id__in=stars, deleted_at=None, route=Route.PULL)
    if set(pulled.values_list("author_id", flat=True)) != set(stars):
        raise Mismatch("The celebrities were not pulled. The graph needs 25,000 accounts or more.")


def _engage(client: Client, user: User, chance: random.Random) -> None:
    """Likes something in the user's feed, and answers or reposts it."""
    for post in chance.sample(
        page := client.call(user, "GET", "/v1/feed")["posts"], min(1, len(page))
    ):
        path = f"/v1/posts/{post['post_id']}"
        client.call(user, "PUT", f"{path}/like")
        if (
            chance.random() < 0.5
            or client.call(user, "GET", f"/v1/users/{post['author_id']}")["is_private"]
        ):
            client.call(
                user,
                "POST",
                "/v1/posts",
                {"content": sentence(chance), "reply_to": post["post_id"]},
            )
        else:
            client.call(user, "PUT", f"{path}/repost")

"""With the load paused: is everything that was acknowledged there, once, and in every feed?"""

import time
from collections import Counter
from collections.abc import Sequence

from chaos.actor import Actor
from chaos.ledger import Ledger
from feedsite.database import forget_dropped_connection, query
from feedsite.launcher.waiting import wait_until
from outbox.backlog import measure_backlog
from tests.oracle import expected_feed

CONVERGENCE_SECONDS = 30

_TIES = {
    "follow": "SELECT 'u_' || followee_id FROM graph_follow WHERE follower_id = %(id)s",
    "mute": "SELECT 'u_' || target_id FROM graph_mute WHERE owner_id = %(id)s",
    "block": "SELECT 'u_' || target_id FROM graph_block WHERE owner_id = %(id)s",
    "like": "SELECT 'p_' || post_id FROM posts_like WHERE account_id = %(id)s",
}
_WRONG_COUNTS = """
    SELECT id FROM posts_post AS post
    WHERE like_count <> (SELECT count(*) FROM posts_like WHERE post_id = post.id)
       OR repost_count <> (
           SELECT count(*) FROM posts_post WHERE repost_of_id = post.id AND deleted_at IS NULL
       )"""


def audit(ledger: Ledger, actors: Sequence[Actor], last_fault_at: float) -> float:
    """Returns the seconds from the last fault until the outbox was empty."""
    forget_dropped_connection()
    left = last_fault_at + CONVERGENCE_SECONDS - time.monotonic()
    wait_until(lambda: not measure_backlog().pending, left)
    seconds, backlog = time.monotonic() - last_fault_at, measure_backlog()
    if backlog.pending or backlog.dead:
        ledger.violate(f"After {seconds:.0f} seconds the outbox has {backlog}.")
    _check_posts(ledger)
    for actor in actors:
        account_id = int(actor.user_id[2:])
        if actor.walk() != expected_feed(account_id):
            ledger.violate(f"The feed of {actor.user_id} is not the oracle's.")
        for verb, statement in _TIES.items():
            if {target for (target,) in query(statement, {"id": account_id})} != actor.ties[verb]:
                ledger.violate(f"{actor.user_id} has lost or gained a {verb}.")
    for (post_id,) in query(_WRONG_COUNTS):
        ledger.violate(f"p_{post_id} has wrong counts.")
    return seconds


def _check_posts(ledger: Ledger) -> None:
    stored = Counter(
        query(
            "SELECT 'p_' || id, content FROM posts_post"
            " WHERE repost_of_id IS NULL AND deleted_at IS NULL AND taken_down_at IS NULL"
        )
    )
    acknowledged = Counter(
        (post.post_id, f"{post.name} {len(post.versions) - 1}")
        for post in ledger.posts.values()
        if post.removed_at == float("inf")
    )
    for post_id, _ in acknowledged - stored:
        ledger.violate(f"{post_id} was acknowledged, and is lost or out of date.")
    for post_id, _ in stored - acknowledged:
        ledger.violate(f"{post_id} is a double, or outlived its removal.")

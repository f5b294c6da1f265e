"""Adds reposts, likes, blocks, mutes and private accounts to the imported history, by SQL."""

from bench.report import figure
from feedsite.database import execute, query
from posts.reposters import MAX_REPOSTERS

# Who does something is picked by a hash, so the same graph always gives the same data.
_ONE_IN = "mod(hashtext(concat({keys}, %(seed)s::text)), {count}) = 0"
_SEEN = """
    FROM graph_follow AS follow
    JOIN graph_account AS fan ON fan.id = follow.follower_id
    JOIN graph_account AS author ON author.id = follow.followee_id
"""
_POSTS_SEEN = (
    f"{_SEEN} JOIN posts_post AS post ON post.author_id = author.id AND post.route = 'import'"
)


def _one_in(count: int, keys: str) -> str:
    return _ONE_IN.format(keys=keys, count=count)


def _rarer_for_celebrities(count: int, salt: str) -> str:
    keys = f"'{salt}', fan.external_id, post.external_id"
    return (
        f"{_one_in(count, keys)} AND (author.follower_count < 10000 OR {_one_in(10, keys + ', 1')})"
    )


STEPS = {
    "private accounts": f"""
        UPDATE graph_account SET is_private = true
        WHERE follower_count < 1000 AND {_one_in(30, "'private', external_id")}""",
    "likes": f"""
        INSERT INTO posts_like (account_id, post_id) SELECT fan.id, post.id {_POSTS_SEEN}
        WHERE {_rarer_for_celebrities(20, "like")}""",
    "reposts": f"""
        INSERT INTO posts_post (id, author_id, content, repost_of_id, route)
        SELECT feed_id(least(post.created_at + mod(fan.id, 7200) * interval '1 second', now())),
               fan.id, '', post.id, 'import' {_POSTS_SEEN}
        WHERE NOT author.is_private AND {_rarer_for_celebrities(160, "repost")}
        ON CONFLICT DO NOTHING""",
    "mutes": f"""
        INSERT INTO graph_mute (owner_id, target_id) SELECT fan.id, author.id {_SEEN}
        WHERE author.follower_count < 10000
          AND {_one_in(40, "'mute', fan.external_id, author.external_id")}""",
    "muted words": f"""
        INSERT INTO graph_mutedword (account_id, phrase, folded)
        SELECT id, 'spoiler', 'spoiler' FROM graph_account
        WHERE {_one_in(10, "'word', external_id")}""",
    # Of someone whom a followee follows, and so reposts and answers.
    "blocks": f"""
        INSERT INTO graph_block (owner_id, target_id)
        SELECT fan.id, far.followee_id {_SEEN}, LATERAL (
            SELECT followee_id FROM graph_follow WHERE follower_id = author.id LIMIT 1
        ) AS far
        WHERE {_one_in(10, "'block', fan.external_id, author.external_id")}
          AND far.followee_id <> fan.id AND NOT EXISTS (
              SELECT FROM graph_follow WHERE follower_id = fan.id AND followee_id = far.followee_id
          ) AND NOT EXISTS (
              SELECT FROM graph_follow WHERE followee_id = fan.id AND follower_id = far.followee_id
          )
        ON CONFLICT DO NOTHING""",
}

# Each like counts in full, as if just made: what is timed depends on the rows, not their values.
_AFFINITIES = """
    INSERT INTO ranking_affinity (actor_id, target_id, lately, overall, as_of_hours)
    SELECT account_id, author_id, count(*), count(*), extract(epoch FROM now()) / 3600
    FROM posts_like JOIN posts_post ON id = post_id GROUP BY 1, 2
    ON CONFLICT DO NOTHING"""
_COUNT_LIKES = """
    UPDATE posts_post SET like_count = likes
    FROM (SELECT post_id, count(*) AS likes FROM posts_like GROUP BY post_id) AS counted
    WHERE id = counted.post_id"""
_COUNT_REPOSTS = """
    UPDATE posts_post
    SET repost_count = cardinality(everyone), first_reposters = everyone[:%(most)s::int]
    FROM (
        SELECT repost_of_id AS post_id, array_agg(author_id ORDER BY id) AS everyone
        FROM posts_post WHERE repost_of_id IS NOT NULL GROUP BY repost_of_id
    ) AS counted
    WHERE id = counted.post_id"""


def add_engagement(seed: int) -> None:
    """Runs before anything is cached, so no version needs raising."""
    ((replies,),) = query("SELECT count(reply_to_id) FROM posts_post")
    figure("replies among them", f"{replies:,}")
    for name, statement in STEPS.items():
        figure(f"{name} added", f"{execute(statement, {'seed': seed}):,}")
    execute(_AFFINITIES)
    execute(_COUNT_LIKES)
    execute(_COUNT_REPOSTS, {"most": MAX_REPOSTERS})

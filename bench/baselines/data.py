"""Gives the baselines the same posts and follows, in their own form."""

from collections.abc import Sequence

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django_redis import get_redis_connection

from bench.baselines.views import sorted_set_key
from feedsite.database import execute, id_array
from feedsite.ids import SEQUENCE_BITS
from graph.models import Account, Follow
from posts.models import Post
from timelines.history import newest_by_authors

PIPELINE_SIZE = 1000


def fill_sorted_sets(reader_ids: Sequence[int]) -> None:
    redis = get_redis_connection()
    for reader_id in reader_ids:
        follows = Follow.objects.filter(follower_id=reader_id).values_list("followee_id", flat=True)
        ids = newest_by_authors([reader_id, *follows], settings.FEED_TIMELINE_SIZE)
        redis.delete(sorted_set_key(reader_id))
        redis.zadd(sorted_set_key(reader_id), {id_: id_ >> SEQUENCE_BITS for id_ in ids})


def pipelined_push(post_id: int, reader_ids: Sequence[int]) -> None:
    """The usual fan-out loop, with no queue and no database around it."""
    redis, entry = get_redis_connection(), {post_id: post_id >> SEQUENCE_BITS}
    for start in range(0, len(reader_ids), PIPELINE_SIZE):
        pipeline = redis.pipeline(transaction=False)
        for reader_id in reader_ids[start : start + PIPELINE_SIZE]:
            key = sorted_set_key(reader_id)
            pipeline.zadd(key, entry)
            pipeline.zremrangebyrank(key, 0, -settings.FEED_TIMELINE_SIZE - 1)
        pipeline.execute()


def fill_activity_stream(reader_ids: Sequence[int]) -> None:
    """Every post, but only the measured readers' follows."""
    types = {
        "account": ContentType.objects.get_for_model(Account).id,
        "post": ContentType.objects.get_for_model(Post).id,
    }
    execute(
        "INSERT INTO actstream_action (actor_content_type_id, actor_object_id, verb, timestamp,"
        " action_object_content_type_id, action_object_object_id, public)"
        " SELECT %(account)s, author_id, 'posted', created_at, %(post)s, id, true FROM posts_post"
        " WHERE deleted_at IS NULL AND id > ("
        "  SELECT coalesce(max(action_object_object_id::bigint), 0) FROM actstream_action"
        " ) ORDER BY id",
        types,
    )
    execute(
        "INSERT INTO actstream_follow (user_id, content_type_id, object_id, actor_only, flag,"
        " started) SELECT follower_id, %(account)s, followee_id, true, '', now() FROM graph_follow"
        " WHERE follower_id = ANY(%(readers)s::bigint[]) ON CONFLICT DO NOTHING",
        {**types, "readers": id_array(reader_ids)},
    )
    execute("VACUUM (ANALYZE) actstream_action, actstream_follow")

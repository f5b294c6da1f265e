-- The id is drawn only after the marker is held. Until commit, the marker tells pollers that a
-- post with an id from that second on may still appear.
WITH marked AS MATERIALIZED (
    SELECT pg_advisory_xact_lock_shared(
        %(marker_class)s::int,
        floor(extract(epoch FROM least(%(created_at)s::timestamptz, now())))::bigint::bit(32)::int
    )
), inserted AS (
    INSERT INTO posts_post (
        id, author_id, content, media_urls, reply_to_id, repost_of_id, idempotency_key, request_digest,
        external_id, data
    )
    SELECT feed_id(least(%(created_at)s::timestamptz, clock_timestamp())),
           %(author)s, %(content)s, %(media_urls)s::text[], %(reply_to)s, %(repost_of)s::bigint,
           %(key)s, %(digest)s, %(external_id)s, %(data)s
    FROM marked
    ON CONFLICT DO NOTHING
    RETURNING id
)
UPDATE graph_account AS author
SET post_count = post_count + (%(repost_of)s::bigint IS NULL)::int,
    stream_version = feed_next_version(stream_version)
FROM inserted
WHERE author.id = %(author)s
RETURNING inserted.id, author.deleted_at IS NOT NULL

-- Raising the shared version locks its row, so versions commit in order and a process that asks
-- for everything above the version it has misses nothing.
WITH routed AS (
    UPDATE posts_post SET route = coalesce(route, 'pull'), route_reason = coalesce(route_reason, %(reason)s)
    WHERE id = %(post)s AND (route IS NULL OR route = 'pull' OR %(anyway)s)
    RETURNING author_id
), raised AS (
    UPDATE graph_sharedstate SET pull_version = feed_next_version(pull_version)
    FROM routed
    RETURNING author_id, pull_version
)
INSERT INTO timelines_pulledauthor AS listed (author_id, stream_version, list_version, pulled_at)
SELECT author.id, author.stream_version, raised.pull_version, now()
FROM raised JOIN graph_account AS author ON author.id = raised.author_id
ON CONFLICT (author_id) DO UPDATE
SET stream_version = greatest(listed.stream_version, excluded.stream_version),
    list_version = excluded.list_version,
    pulled_at = excluded.pulled_at
RETURNING author_id, stream_version

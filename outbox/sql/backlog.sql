SELECT count(*) FILTER (WHERE dead_at IS NULL),
       count(dead_at),
       round(coalesce(
           extract(epoch FROM clock_timestamp() - min(created_at) FILTER (WHERE dead_at IS NULL)), 0
       ), 3)::float8
FROM (
    SELECT created_at, dead_at FROM outbox_event
    UNION ALL
    SELECT created_at, NULL FROM outbox_invalidation
) AS unfinished

SELECT consumer, CASE WHEN dead_at IS NOT NULL THEN kind END, count(*),
       extract(epoch FROM clock_timestamp() - min(coalesce(dead_at, created_at)))::float8
FROM outbox_event
GROUP BY 1, 2
UNION ALL
SELECT 'invalidations', NULL, count(*),
       coalesce(extract(epoch FROM clock_timestamp() - min(created_at))::float8, 0)
FROM outbox_invalidation
ORDER BY 1, 2

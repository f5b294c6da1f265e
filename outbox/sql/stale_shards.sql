-- The beginning of the keys, up to the end of the hash tag, for each shard that has any. It skips
-- through the index from one shard to the next, so it costs the same however many rows wait.
WITH RECURSIVE shards (head) AS (
    SELECT split_part(min(key), '}', 1) FROM outbox_invalidation
    UNION ALL
    SELECT (SELECT split_part(min(key), '}', 1) FROM outbox_invalidation WHERE key > head || '}~')
    FROM shards
    WHERE head IS NOT NULL
)
SELECT head FROM shards WHERE head IS NOT NULL

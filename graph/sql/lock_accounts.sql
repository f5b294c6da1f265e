SELECT id, following_count, is_private, deleted_at IS NOT NULL
FROM graph_account
WHERE id = ANY((SELECT %(ids)s::bigint[])::bigint[])
ORDER BY id
FOR NO KEY UPDATE

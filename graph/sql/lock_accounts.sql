SELECT id, following_count, is_private, deleted_at IS NOT NULL
FROM graph_account
WHERE id = ANY(%(ids)s::bigint[])
ORDER BY id
FOR NO KEY UPDATE

SELECT id, follower_count, following_count
FROM graph_account
WHERE id = ANY(%(ids)s::bigint[])
ORDER BY id
FOR NO KEY UPDATE

SELECT {user:one} AS "user", {user:other} AS target, feed_id_time(position) AS created_at
FROM {table}
JOIN graph_account AS one ON one.id = owner_id AND one.deleted_at IS NULL
JOIN graph_account AS other ON other.id = target_id AND other.deleted_at IS NULL
WHERE {chosen}
ORDER BY position

SELECT {user:one} AS follower, {user:other} AS followee, feed_id_time(position) AS created_at, pending
FROM (
    SELECT follower_id, followee_id, position, false FROM graph_follow
    UNION ALL
    SELECT owner_id, target_id, position, true FROM graph_followrequest
) AS tie (one_id, other_id, position, pending)
JOIN graph_account AS one ON one.id = one_id AND one.deleted_at IS NULL
JOIN graph_account AS other ON other.id = other_id AND other.deleted_at IS NULL
WHERE {chosen}
ORDER BY position

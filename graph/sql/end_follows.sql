DELETE FROM graph_follow
USING unnest(%(followers)s::bigint[], %(followees)s::bigint[]) AS given (one, other)
WHERE follower_id = one AND followee_id = other
RETURNING follower_id, followee_id

SELECT one, other
FROM unnest(%(followers)s::bigint[], %(followees)s::bigint[]) AS given (one, other)
WHERE (SELECT true FROM graph_follow WHERE follower_id = one AND followee_id = other)

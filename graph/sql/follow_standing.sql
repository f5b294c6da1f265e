WITH given AS (
    SELECT * FROM unnest(%(followers)s::bigint[], %(followees)s::bigint[]) AS given (one, other)
)
SELECT one, other, true, false
FROM given
WHERE (SELECT true FROM graph_follow WHERE follower_id = one AND followee_id = other)
UNION ALL
SELECT one, other, false, true FROM given JOIN graph_block ON owner_id = one AND target_id = other
UNION ALL
SELECT one, other, false, true FROM given JOIN graph_block ON owner_id = other AND target_id = one

WITH given AS (
    SELECT * FROM unnest(%(followers)s::bigint[], %(followees)s::bigint[]) AS given (one, other)
)
SELECT one, other FROM given JOIN graph_block ON owner_id = one AND target_id = other
UNION ALL
SELECT one, other FROM given JOIN graph_block ON owner_id = other AND target_id = one

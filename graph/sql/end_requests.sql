DELETE FROM graph_followrequest
USING unnest(%(followers)s::bigint[], %(followees)s::bigint[]) AS given (one, other)
WHERE owner_id = one AND target_id = other
RETURNING owner_id, target_id

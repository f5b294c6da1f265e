SELECT pair.actor_id, pair.target_id, kind, extract(epoch FROM happened_at)::float8 / 3600
FROM unnest((SELECT %(actors)s::bigint[]), (SELECT %(targets)s::bigint[]))
    AS pair (actor_id, target_id), LATERAL (
    SELECT kind, happened_at FROM ranking_interaction
    WHERE actor_id = pair.actor_id AND target_id = pair.target_id
    ORDER BY happened_at DESC
    LIMIT %(most)s
) AS latest
ORDER BY happened_at

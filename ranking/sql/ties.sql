-- The reader's affinities with the authors, both ways. The sub-selects hide the values from the
-- planner, so that it plans once.
SELECT target_id, true, lately, overall, as_of_hours FROM ranking_affinity
WHERE actor_id = (SELECT %(reader)s::bigint) AND target_id = ANY((SELECT %(authors)s::bigint[])::bigint[])
UNION ALL
SELECT actor_id, false, lately, overall, as_of_hours FROM ranking_affinity
WHERE actor_id = ANY((SELECT %(authors)s::bigint[])::bigint[]) AND target_id = (SELECT %(reader)s::bigint)

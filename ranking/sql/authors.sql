-- The sub-selects hide the values from the planner, so that it plans once.
SELECT author.id,
       (SELECT follower_count FROM graph_account WHERE id = author.id),
       (
           SELECT ARRAY[lately, overall, as_of_hours] FROM ranking_affinity
           WHERE actor_id = (SELECT %(reader)s::bigint) AND target_id = author.id
       ),
       (
           SELECT ARRAY[lately, overall, as_of_hours] FROM ranking_affinity
           WHERE actor_id = author.id AND target_id = (SELECT %(reader)s::bigint)
       )
FROM unnest((SELECT %(authors)s::bigint[])) AS author (id)

-- The pull version is from the same snapshot, so it covers every pulled post below the mark.
SELECT greatest(settled_id, least(%(written)s::bigint, (
           SELECT min(subject_id) - 1 FROM outbox_event
           WHERE dead_at IS NULL AND consumer = %(consumer)s AND subject_id > state.settled_id
       ))),
       pull_version
FROM graph_sharedstate AS state

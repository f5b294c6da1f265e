INSERT INTO ranking_interaction (actor_id, item_id, target_id, kind, happened_at)
VALUES (%(actor)s, %(item)s, %(target)s, %(kind)s, %(happened_at)s)
ON CONFLICT (actor_id, item_id) DO UPDATE SET happened_at = excluded.happened_at

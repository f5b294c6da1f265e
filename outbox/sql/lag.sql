-- A row that fails by itself says nothing about how far behind the workers are.
SELECT extract(epoch FROM now() - created_at)
FROM outbox_event
WHERE consumer = %(consumer)s AND dead_at IS NULL AND attempts <= 1
ORDER BY id
LIMIT 1

-- Moving the due time forward is the lease: a row whose task is lost comes due again.
WITH due AS MATERIALIZED (
    SELECT id FROM outbox_event
    WHERE queue = %(queue)s AND dead_at IS NULL AND due_at <= now()
    ORDER BY due_at
    LIMIT %(limit)s
    FOR UPDATE SKIP LOCKED
)
UPDATE outbox_event
SET due_at = now() + %(lease_time)s, lease = %(lease)s
WHERE id = ANY(ARRAY(SELECT id FROM due))
RETURNING id, attempts

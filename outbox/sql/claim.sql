-- Moving the due time forward is the lease: a row whose task is lost comes due again.
-- A paused consumer's rows are parked instead, out of later claims' way. The share lock makes
-- resuming wait for this, and so find them.
WITH due AS MATERIALIZED (
    SELECT id FROM outbox_event
    WHERE queue = %(queue)s AND dead_at IS NULL AND due_at <= now()
    ORDER BY due_at
    LIMIT %(limit)s
    FOR UPDATE SKIP LOCKED
), paused AS MATERIALIZED (
    SELECT consumer FROM outbox_pause FOR SHARE
), claimed AS (
    UPDATE outbox_event
    SET due_at = CASE WHEN consumer IN (TABLE paused) THEN %(parked)s ELSE now() + %(lease_time)s END,
        lease = %(lease)s
    WHERE id = ANY(ARRAY(SELECT id FROM due))
    RETURNING id, attempts, due_at
)
SELECT id, attempts, due_at = %(parked)s FROM claimed

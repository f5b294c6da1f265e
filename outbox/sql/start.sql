-- The attempt is counted before the handler runs, so one that kills its worker counts too.
UPDATE outbox_event
SET attempts = attempts + 1, due_at = now() + %(lease_time)s, lease = NULL
WHERE id = ANY(%(ids)s::bigint[]) AND lease = %(lease)s
RETURNING id, consumer, correlation_id, traceparent, attempts, outages, schema_version, created_at,
          extract(epoch FROM now() - created_at)::float8, event_id, kind, subject_id, payload::text

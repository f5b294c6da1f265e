INSERT INTO outbox_event (
    event_id, kind, schema_version, correlation_id, traceparent, subject_id, payload,
    consumer, queue, created_at
)
SELECT event_id, kind, schema_version, correlation_id, traceparent, subject_id, payload,
       consumer, queue, coalesce(created_at, now())
FROM jsonb_populate_recordset(NULL::outbox_event, %(rows)s::jsonb)

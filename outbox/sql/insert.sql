INSERT INTO outbox_event
    (event_id, kind, schema_version, correlation_id, subject_id, payload, consumer, queue)
SELECT event_id, kind, schema_version, correlation_id, subject_id, payload, consumer, queue
FROM jsonb_populate_recordset(NULL::outbox_event, %(rows)s::jsonb)

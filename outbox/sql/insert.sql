-- A row for webhooks becomes one for each endpoint that wants its kind, and so usually none.
INSERT INTO outbox_event (
    event_id, kind, schema_version, correlation_id, traceparent, subject_id, payload,
    consumer, queue, created_at
)
SELECT event_id, kind, schema_version, correlation_id, traceparent, subject_id,
       payload || jsonb_strip_nulls(jsonb_build_object('webhook', webhook.id)),
       consumer, queue, coalesce(given.created_at, now())
FROM jsonb_populate_recordset(NULL::outbox_event, %(rows)s::jsonb) AS given
LEFT JOIN outbox_webhook AS webhook
    ON queue = 'webhooks' AND webhook.is_active AND kind = ANY(webhook.event_types)
WHERE queue <> 'webhooks' OR webhook.id IS NOT NULL

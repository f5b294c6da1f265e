-- In one order, so that two processes cannot deadlock.
INSERT INTO outbox_tallied AS saved (name, labels, value)
SELECT name, labels, value FROM jsonb_populate_recordset(NULL::outbox_tallied, %(rows)s::jsonb)
ORDER BY name, labels
ON CONFLICT (name, labels) DO UPDATE SET value = saved.value + excluded.value

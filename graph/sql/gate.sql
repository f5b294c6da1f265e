-- One snapshot gives the caller, their versions, and what the caches may not be trusted for.
SELECT token.id,
       token.account_id IS NULL,
       token.scopes,
       token.credential = account.credential,
       CASE WHEN account.suspended_until > now() THEN account.suspension_notice END,
       token.account_id IS NULL AND (token.last_used_at > now() - interval '1 minute') IS NOT TRUE,
       coalesce(account.id, 0),
       coalesce(account.context_version, 0),
       coalesce(account.marks_version, 0),
       coalesce(account.timeline_version, 0) + state.timeline_epoch,
       coalesce(account.stream_version, 0),
       state.pull_version,
       state.settled_id,
       coalesce(state.settled_at > now() - interval '10 seconds', false),
       ARRAY(SELECT key FROM outbox_invalidation ORDER BY id LIMIT {stale_limit})
FROM graph_sharedstate AS state
LEFT JOIN graph_token AS token
    ON token.digest = %(digest)s AND (token.expires_at IS NULL OR token.expires_at > now())
LEFT JOIN graph_account AS account ON {account} AND account.deleted_at IS NULL
WHERE state.id = 1

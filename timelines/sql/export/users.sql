SELECT {external_id:one} AS external_id,
       CASE WHEN deleted_at IS NULL THEN handle END AS handle,
       display_name, bio, avatar_url, is_private, one.created_at,
       decision.reason AS suspension_reason,
       decision.explanation AS suspension_explanation,
       CASE WHEN suspended_until > now() AND suspended_until < '9999-01-01Z' THEN suspended_until END
           AS suspended_until,
       'u_' || one.id AS feedsite_id,
       deleted_at IS NOT NULL AS is_deleted,
       encode(retired_id, 'hex') AS retired_id,
       is_placeholder
FROM graph_account AS one
LEFT JOIN LATERAL (
    SELECT reason, explanation FROM posts_decision AS made
    WHERE account_id = one.id AND action = 'suspend' AND suspended_until > now() AND deleted_at IS NULL
      AND NOT EXISTS (SELECT FROM posts_decision WHERE undoes_id = made.id)
    ORDER BY id DESC LIMIT 1
) AS decision ON true
WHERE {chosen}
ORDER BY one.id

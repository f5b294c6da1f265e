-- A deleted post keeps a row, since replies name it and an old file must not bring it back.
SELECT {user:one} AS author,
       CASE WHEN is_deleted THEN '' ELSE post.content END AS content,
       post.created_at,
       {external_id:post} AS external_id,
       CASE WHEN NOT is_deleted THEN nullif(post.media_urls, ARRAY[]::text[]) END AS media_urls,
       {post:parent} AS reply_to,
       CASE WHEN NOT is_deleted THEN nullif(post.data, '') END AS data,
       post.edited_at,
       decision.reason AS takedown_reason,
       decision.explanation AS takedown_explanation,
       'p_' || post.id AS feedsite_id,
       is_deleted,
       CASE WHEN starts_with(post.idempotency_key, 'import:') THEN post.idempotency_key END AS import_key
FROM posts_post AS post
JOIN graph_account AS one ON one.id = post.author_id
CROSS JOIN LATERAL (SELECT coalesce(post.deleted_at, one.deleted_at) IS NOT NULL) AS state (is_deleted)
LEFT JOIN posts_post AS parent ON parent.id = post.reply_to_id
LEFT JOIN LATERAL (
    SELECT reason, explanation FROM posts_decision
    WHERE post.taken_down_at IS NOT NULL AND post_id = post.id AND action = 'take_down'
    ORDER BY id DESC LIMIT 1
) AS decision ON true
WHERE post.repost_of_id IS NULL AND {chosen} AND ({is_whole_site} OR post.deleted_at IS NULL)
ORDER BY post.id

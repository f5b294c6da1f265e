INSERT INTO ranking_interaction (actor_id, item_id, target_id, kind, happened_at)
SELECT actor_id, item_id, author.id, %(kind)s, to_timestamp(seconds)
FROM unnest(%(actors)s::bigint[], %(items)s::bigint[], %(posts)s::bigint[], %(seconds)s::bigint[])
    AS given (actor_id, item_id, post_id, seconds), LATERAL (
    SELECT id FROM graph_account
    WHERE id = (SELECT author_id FROM posts_post WHERE id = post_id) AND deleted_at IS NULL
    LIMIT 1
) AS author
WHERE author.id <> actor_id
ON CONFLICT DO NOTHING
RETURNING actor_id, target_id

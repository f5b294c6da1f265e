-- Live reposts, and those that an earlier import made, even if they have been undone.
SELECT user_id, post_id, true
FROM unnest(%(users)s::bigint[], %(posts)s::bigint[]) AS given (user_id, post_id)
WHERE (SELECT true FROM posts_post WHERE author_id = user_id AND repost_of_id = post_id AND deleted_at IS NULL)
UNION ALL
SELECT user_id, post_id, false
FROM unnest(%(users)s::bigint[], %(posts)s::bigint[]) AS given (user_id, post_id)
WHERE (SELECT true FROM posts_post WHERE author_id = user_id AND idempotency_key = 'import:repost:' || post_id)

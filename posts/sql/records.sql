SELECT id, author_id, deleted_at IS NOT NULL, content, media_urls, created_at, edited_at
FROM posts_post
WHERE id = ANY(%(ids)s::bigint[])

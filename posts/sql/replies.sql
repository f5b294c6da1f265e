SELECT id FROM posts_post
WHERE reply_to_id = %(post)s AND id > %(after)s AND deleted_at IS NULL
ORDER BY id
LIMIT %(limit)s

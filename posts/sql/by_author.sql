SELECT id FROM posts_post
WHERE author_id = %(author)s AND id < %(before)s AND deleted_at IS NULL
ORDER BY id DESC
LIMIT %(limit)s

DELETE FROM posts_like
WHERE account_id = %(account)s
  AND post_id = ANY(ARRAY(SELECT post_id FROM posts_like WHERE account_id = %(account)s LIMIT %(limit)s))
RETURNING post_id

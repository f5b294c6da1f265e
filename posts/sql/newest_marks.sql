SELECT ARRAY(
           SELECT post_id FROM posts_like WHERE account_id = %(account)s
           ORDER BY 1 DESC LIMIT %(limit)s
       ),
       ARRAY(
           SELECT repost_of_id FROM posts_post
           WHERE author_id = %(account)s AND repost_of_id IS NOT NULL AND deleted_at IS NULL
           ORDER BY 1 DESC LIMIT %(limit)s
       )

SELECT ARRAY(
           SELECT post_id FROM posts_like
           WHERE account_id = %(account)s AND post_id = ANY((SELECT %(posts)s::bigint[])::bigint[])
           ORDER BY 1
       ),
       ARRAY(
           SELECT repost_of_id FROM posts_post
           WHERE author_id = %(account)s AND repost_of_id = ANY((SELECT %(posts)s::bigint[])::bigint[])
             AND repost_of_id IS NOT NULL AND deleted_at IS NULL
           ORDER BY 1
       )

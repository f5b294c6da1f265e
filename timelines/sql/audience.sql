SELECT deleted_at IS NOT NULL,
       (SELECT follower_count FROM graph_account WHERE id = %(author)s),
       ARRAY(
           SELECT follower_id FROM graph_follow
           WHERE followee_id = %(author)s AND position > %(after)s AND position <= %(through)s
       )
FROM posts_post
WHERE id = %(post)s

SELECT deleted_at IS NOT NULL,
       ARRAY(
           SELECT follower_id FROM graph_follow
           WHERE followee_id = %(author)s AND position > %(after)s AND position <= %(through)s
       )
FROM posts_post
WHERE id = %(post)s

SELECT like_count + coalesce(sum(likes), 0),
       reply_count + coalesce(sum(replies), 0),
       repost_count + coalesce(sum(reposts), 0)
FROM posts_post AS post LEFT JOIN posts_countchange ON post_id = post.id
WHERE post.id = %(post)s
GROUP BY post.id

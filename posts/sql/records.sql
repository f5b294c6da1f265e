SELECT id, author_id, deleted_at IS NOT NULL OR taken_down_at IS NOT NULL,
       created_at, edited_at, media_urls, content,
       like_count, reply_count, repost_count,
       (SELECT follower_count FROM graph_account WHERE id = post.author_id),
       coalesce(reply_to_id, 0),
       coalesce((SELECT author_id FROM posts_post WHERE id = post.reply_to_id), 0),
       coalesce(repost_of_id, 0),
       coalesce((SELECT author_id FROM posts_post WHERE id = post.repost_of_id), 0),
       external_id, data
FROM posts_post AS post
WHERE id = ANY((SELECT %(ids)s::bigint[])::bigint[])

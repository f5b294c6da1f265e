SELECT {user:one} AS "user", {post:post} AS post, repost.created_at, 'p_' || repost.id AS feedsite_id
FROM posts_post AS repost
JOIN graph_account AS one ON one.id = repost.author_id AND one.deleted_at IS NULL
JOIN posts_post AS post ON post.id = repost.repost_of_id AND post.deleted_at IS NULL
JOIN graph_account AS author ON author.id = post.author_id AND author.deleted_at IS NULL
WHERE repost.deleted_at IS NULL AND {chosen}
ORDER BY repost.id

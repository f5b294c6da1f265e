SELECT {user:one} AS "user", {post:post} AS post, liked.created_at
FROM posts_like AS liked
JOIN graph_account AS one ON one.id = liked.account_id AND one.deleted_at IS NULL
JOIN posts_post AS post ON post.id = liked.post_id AND post.deleted_at IS NULL
JOIN graph_account AS author ON author.id = post.author_id AND author.deleted_at IS NULL
WHERE {chosen}
ORDER BY liked.post_id, liked.account_id

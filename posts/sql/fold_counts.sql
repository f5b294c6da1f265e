-- Deleting a change and adding it in are one statement, so each counts exactly once. The post is
-- locked first, so that two workers cannot each hold some changes and wait for the other's.
WITH post AS MATERIALIZED (
    SELECT id, like_count, reply_count, repost_count FROM posts_post
    WHERE id = %(post)s
    FOR NO KEY UPDATE
), taken AS (
    DELETE FROM posts_countchange WHERE post_id = (SELECT id FROM post)
    RETURNING likes, replies, reposts
), added AS (
    UPDATE posts_post
    SET like_count = like_count + total.likes,
        reply_count = reply_count + total.replies,
        repost_count = repost_count + total.reposts
    FROM (
        SELECT sum(likes) AS likes, sum(replies) AS replies, sum(reposts) AS reposts
        FROM taken HAVING count(*) > 0
    ) AS total
    WHERE id = %(post)s
    RETURNING like_count, reply_count, repost_count
)
SELECT * FROM added
UNION ALL
SELECT like_count, reply_count, repost_count FROM post WHERE NOT EXISTS (SELECT FROM added)

-- Accounts that the reader's follows follow, then those who posted or joined lately. Every part is
-- bounded, because an index on follower_count would slow each follow.
WITH heard_of (id, is_near) AS (
    SELECT far.followee_id, true
    FROM (SELECT followee_id FROM graph_follow WHERE follower_id = %(reader)s LIMIT 20) AS near,
    LATERAL (
        SELECT followee_id FROM graph_follow
        WHERE follower_id = near.followee_id LIMIT 20
    ) AS far
    UNION ALL
    (SELECT author_id, false FROM posts_post WHERE deleted_at IS NULL ORDER BY id DESC LIMIT 300)
    UNION ALL
    (SELECT id, false FROM graph_account WHERE NOT is_staff ORDER BY id DESC LIMIT 50)
), counted AS (
    SELECT id, count(*) FILTER (WHERE is_near) AS shared FROM heard_of
    WHERE id <> %(reader)s
      AND NOT EXISTS (SELECT FROM graph_follow WHERE follower_id = %(reader)s AND followee_id = id)
      AND NOT EXISTS (SELECT FROM graph_mute WHERE owner_id = %(reader)s AND target_id = id)
    GROUP BY id
)
SELECT counted.id
FROM counted, LATERAL (
    SELECT follower_count, post_count FROM graph_account WHERE id = counted.id AND NOT is_private LIMIT 1
) AS account
ORDER BY post_count > 0 DESC, shared DESC, follower_count DESC, counted.id
LIMIT %(limit)s

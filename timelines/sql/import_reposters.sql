UPDATE posts_post
SET first_reposters = ARRAY(SELECT DISTINCT unnest(first_reposters || added.users) LIMIT %(most)s)
FROM (
    SELECT post_id, array_agg(user_id) AS users
    FROM unnest(%(users)s::bigint[], %(posts)s::bigint[]) AS given (user_id, post_id)
    GROUP BY post_id
) AS added
WHERE id = added.post_id AND cardinality(first_reposters) < %(most)s

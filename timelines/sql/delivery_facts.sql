SELECT post.id,
       post.author_id,
       post.deleted_at IS NOT NULL OR author.deleted_at IS NOT NULL,
       post.route,
       author.follower_count,
       (
           SELECT count(*)
           FROM (
               SELECT FROM posts_post AS recent
               WHERE author.follower_count > %(small)s -- A small audience is pushed to at any rate.
                 AND recent.author_id = post.author_id
                 AND recent.deleted_at IS NULL
                 AND recent.id > (extract(epoch FROM now() - interval '1 hour') * 1000)::bigint << 20
               LIMIT 1000
           ) AS bounded
       ),
       (SELECT pull_is_forced FROM graph_sharedstate),
       CASE WHEN author.follower_count <= %(inline)s THEN
           ARRAY(SELECT follower_id FROM graph_follow WHERE followee_id = post.author_id)
       END
FROM posts_post AS post
JOIN graph_account AS author ON author.id = post.author_id
WHERE post.id = ANY((SELECT %(posts)s::bigint[])::bigint[])

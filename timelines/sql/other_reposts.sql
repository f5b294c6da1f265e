-- Live reposts by the reader and those they follow. Each post is searched from its smaller side:
-- through its reposts, or through the reader's follows. The sub-selects hide the values from the
-- planner, which would otherwise plan anew each time, for longer than this takes to run.
SELECT wanted.original_id, other.id, {author_columns}
FROM unnest(
    (SELECT %(originals)s::bigint[]), (SELECT %(counts)s::int[]),
    (SELECT %(lowest)s::bigint[]), (SELECT %(highest)s::bigint[])
) AS wanted (original_id, reposts, lowest, highest), LATERAL (
    SELECT id, author_id FROM posts_post
    WHERE wanted.reposts <= %(following)s::int
      AND repost_of_id = wanted.original_id AND deleted_at IS NULL
      AND id >= wanted.lowest AND id < wanted.highest
      AND (author_id = (SELECT %(reader)s::bigint) OR (
          SELECT true FROM graph_follow WHERE follower_id = (SELECT %(reader)s::bigint) AND followee_id = author_id
      ))
    UNION ALL
    SELECT repost.id, known.id
    FROM (
        SELECT followee_id FROM graph_follow WHERE follower_id = (SELECT %(reader)s::bigint)
        UNION ALL
        SELECT (SELECT %(reader)s::bigint)
    ) AS known (id), LATERAL (
        SELECT id FROM posts_post
        WHERE author_id = known.id AND repost_of_id = wanted.original_id AND deleted_at IS NULL
        LIMIT 1
    ) AS repost
    WHERE wanted.reposts > %(following)s::int
      AND repost.id >= wanted.lowest AND repost.id < wanted.highest
) AS other, LATERAL (
    SELECT * FROM graph_account WHERE id = other.author_id LIMIT 1
) AS author

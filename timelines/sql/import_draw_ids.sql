WITH drawn AS MATERIALIZED (
    SELECT place, feed_id(least(feed_id_time(moment), clock_timestamp())) AS id
    FROM unnest(%(moments)s::bigint[]) WITH ORDINALITY AS given (moment, place)
)
SELECT place, id FROM drawn WHERE (SELECT true FROM posts_post WHERE id = drawn.id) IS NULL

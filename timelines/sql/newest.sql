-- A few posts from every author give an id that the answer cannot reach below. Only the authors
-- among those are then read further, so silent accounts and long histories both cost one probe.
WITH heads AS MATERIALIZED (
    SELECT author.id AS author_id, post.id
    FROM unnest(%(authors)s::bigint[]) AS author (id), LATERAL (
        SELECT id FROM posts_post
        WHERE author_id = author.id AND deleted_at IS NULL AND id < %(before)s AND id > %(after)s
        ORDER BY id DESC
        LIMIT %(probe)s
    ) AS post
    ORDER BY post.id DESC
    LIMIT %(count)s
), bound AS MATERIALIZED (
    SELECT CASE WHEN count(*) = %(count)s THEN min(id) ELSE %(after)s::bigint END AS id FROM heads
), unfinished AS (
    SELECT author_id, min(id) AS reached FROM heads GROUP BY author_id HAVING count(*) = %(probe)s
)
SELECT ARRAY(
    SELECT id FROM heads
    UNION ALL
    SELECT post.id
    FROM unfinished, LATERAL (
        SELECT id FROM posts_post
        WHERE author_id = unfinished.author_id AND deleted_at IS NULL
          AND id < unfinished.reached AND id > (SELECT id FROM bound)
        ORDER BY id DESC
        LIMIT %(count)s
    ) AS post
    ORDER BY id DESC
    LIMIT %(count)s
)
-- No row, and no work, unless one of the places is free. The lock ends with the statement.
WHERE EXISTS (
    SELECT FROM generate_series(1, %(places)s::int) AS place
    WHERE pg_try_advisory_xact_lock(%(place_class)s::int, place)
)

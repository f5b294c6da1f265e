-- The starting position, then the position of every size-th follow after it.
WITH RECURSIVE edges (position, place) AS (
    SELECT %(after)s::bigint, 0
    UNION ALL
    SELECT later.position, edges.place + 1
    FROM edges, LATERAL (
        SELECT position FROM graph_follow
        WHERE followee_id = %(author)s AND position > edges.position
        ORDER BY position
        OFFSET %(size)s - 1 LIMIT 1
    ) AS later
    WHERE edges.place < %(most)s
)
SELECT position FROM edges ORDER BY place

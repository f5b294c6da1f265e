SELECT ARRAY(
    SELECT follower_id
    FROM (
        SELECT follower_id, row_number() OVER (ORDER BY position DESC) AS place
        FROM graph_follow
        WHERE followee_id = %(author)s
        ORDER BY position DESC
        LIMIT %(scan)s
    ) AS newest
    WHERE mod(place, %(step)s) = 0
)

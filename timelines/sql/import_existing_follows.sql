SELECT follower_id, followee_id
FROM unnest(%(followers)s::bigint[], %(followees)s::bigint[]) AS given (follower_id, followee_id)
WHERE (
    SELECT true FROM graph_follow AS stored
    WHERE stored.follower_id = given.follower_id AND stored.followee_id = given.followee_id
)

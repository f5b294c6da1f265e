INSERT INTO posts_countchange (post_id, likes, replies, reposts)
SELECT post_id,
       change * (%(kind)s = 'likes')::int,
       change * (%(kind)s = 'replies')::int,
       change * (%(kind)s = 'reposts')::int
FROM unnest(%(posts)s::bigint[], %(changes)s::int[]) AS given (post_id, change)

SELECT id, created_at, external_id, handle, display_name, bio, avatar_url,
       follower_count, following_count, post_count,
       (SELECT true FROM graph_follow WHERE follower_id = %(viewer)s AND followee_id = id) IS TRUE,
       (SELECT true FROM graph_follow WHERE follower_id = id AND followee_id = %(viewer)s) IS TRUE
FROM unnest(%(ids)s::bigint[]) WITH ORDINALITY AS wanted (id, place)
JOIN graph_account USING (id)
ORDER BY place

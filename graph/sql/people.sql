SELECT id, created_at, handle, display_name, bio, avatar_url, is_private,
       follower_count, following_count, post_count,
       (SELECT true FROM graph_follow WHERE follower_id = %(viewer)s AND followee_id = id) IS TRUE,
       (SELECT true FROM graph_followrequest WHERE owner_id = %(viewer)s AND target_id = id) IS TRUE,
       (SELECT true FROM graph_follow WHERE follower_id = id AND followee_id = %(viewer)s) IS TRUE,
       (SELECT true FROM graph_block WHERE owner_id = %(viewer)s AND target_id = id) IS TRUE,
       (SELECT true FROM graph_mute WHERE owner_id = %(viewer)s AND target_id = id) IS TRUE,
       (suspended_until > now()) IS TRUE,
       external_id
FROM unnest((SELECT %(ids)s::bigint[])) WITH ORDINALITY AS wanted (id, place)
JOIN graph_account USING (id)
WHERE deleted_at IS NULL
ORDER BY place

SELECT ARRAY(SELECT followee_id FROM graph_follow WHERE follower_id = %(account)s ORDER BY 1),
       ARRAY(
           SELECT target_id FROM graph_block WHERE owner_id = %(account)s
           UNION
           SELECT owner_id FROM graph_block WHERE target_id = %(account)s
           ORDER BY 1
       ),
       ARRAY(SELECT target_id FROM graph_mute WHERE owner_id = %(account)s ORDER BY 1),
       coalesce(array_agg(folded), '{}'),
       coalesce(array_agg(coalesce(extract(epoch FROM expires_at)::float8, 'infinity')), '{}')
FROM graph_mutedword
WHERE account_id = %(account)s

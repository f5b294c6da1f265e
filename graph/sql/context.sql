SELECT ARRAY(SELECT followee_id FROM graph_follow WHERE follower_id = %(account)s ORDER BY 1)

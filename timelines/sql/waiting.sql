SELECT (
           SELECT count(*)
           FROM (SELECT FROM graph_followrequest WHERE target_id = %(account)s LIMIT %(most)s) AS asked
       ),
       coalesce(
           (SELECT created_at FROM posts_decision WHERE account_id = %(account)s ORDER BY id DESC LIMIT 1)
           > %(since)s,
           false
       )

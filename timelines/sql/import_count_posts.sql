UPDATE graph_account AS account
SET post_count = post_count + added.posts, stream_version = feed_next_version(stream_version)
FROM (SELECT id, count(*) AS posts FROM unnest(%(authors)s::bigint[]) AS id GROUP BY id) AS added
WHERE account.id = added.id

-- It need not wait for the disk: the commit that ends the outbox rows does so for both.
UPDATE posts_post SET route = 'push', route_reason = %(reason)s
WHERE id = ANY(ARRAY(
          SELECT id FROM posts_post
          WHERE id = ANY((SELECT %(posts)s::bigint[])::bigint[]) AND route IS NULL
          FOR NO KEY UPDATE {waiting}
      ))
  AND set_config('synchronous_commit', 'off', true) = 'off'
RETURNING id

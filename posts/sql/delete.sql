-- Returns each post with the parent and the original that lose a count. A reply that was taken
-- down has already stopped counting.
WITH deleted AS (
    UPDATE posts_post
    SET deleted_at = now(), content = '', media_urls = '{}', data = '', request_digest = NULL
    WHERE id = ANY(%(posts)s::bigint[]) AND author_id = %(author)s AND deleted_at IS NULL
    RETURNING id, CASE WHEN taken_down_at IS NULL THEN reply_to_id END AS parent_id, repost_of_id
), author AS (
    UPDATE graph_account
    SET post_count = post_count - (SELECT count(*) FROM deleted WHERE repost_of_id IS NULL),
        stream_version = feed_next_version(stream_version),
        marks_version = feed_next_version(marks_version)
    WHERE id = %(author)s
)
SELECT id, parent_id, repost_of_id FROM deleted

-- Each word of the text must begin a word of the handle or the name. The exact handle comes first.
WITH wanted AS (
    SELECT string_agg(lexeme || ':*', ' & ')::tsquery AS words FROM unnest(feed_name_words(%(text)s))
), found AS (
    (
        SELECT id, handle, follower_count FROM graph_account
        WHERE feed_name_words(handle || ' ' || display_name) @@ (SELECT words FROM wanted)
          AND deleted_at IS NULL
        LIMIT %(most)s
    )
    UNION
    SELECT id, handle, follower_count FROM graph_account WHERE handle = %(handle)s
)
SELECT id FROM found ORDER BY handle = %(handle)s DESC, follower_count DESC, id LIMIT %(limit)s

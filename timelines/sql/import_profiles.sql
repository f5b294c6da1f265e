-- Completes the placeholders among these accounts, and adds the others.
WITH given AS (
    SELECT * FROM jsonb_populate_recordset(NULL::graph_account, %(rows)s::jsonb)
), completed AS (
    UPDATE graph_account AS account
    SET handle = given.handle,
        display_name = given.display_name,
        bio = given.bio,
        avatar_url = given.avatar_url,
        is_private = given.is_private,
        is_placeholder = given.is_placeholder
    FROM given
    WHERE account.id = given.id
    RETURNING account.handle, account.id
), added AS (
    INSERT INTO graph_account (
        id, external_id, handle, display_name, bio, avatar_url, is_private, deleted_at, retired_id,
        is_placeholder, password, is_superuser
    )
    SELECT coalesce(id, feed_id(least(created_at, clock_timestamp()))), external_id, handle,
           coalesce(display_name, ''), coalesce(bio, ''), avatar_url, is_private IS TRUE, deleted_at,
           retired_id, is_placeholder IS TRUE, '!', false
    FROM given
    WHERE NOT EXISTS (SELECT FROM completed WHERE id = given.id)
    RETURNING handle, id
)
SELECT * FROM completed UNION ALL SELECT * FROM added

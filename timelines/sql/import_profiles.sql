UPDATE graph_account AS account
SET handle = given.handle,
    display_name = given.display_name,
    bio = given.bio,
    avatar_url = given.avatar_url,
    is_private = given.is_private,
    is_placeholder = false
FROM jsonb_populate_recordset(NULL::graph_account, %(profiles)s::jsonb) AS given
WHERE account.external_id = given.external_id

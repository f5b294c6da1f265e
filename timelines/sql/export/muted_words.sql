SELECT {user:one} AS "user", phrase, expires_at
FROM graph_mutedword AS word
JOIN graph_account AS one ON one.id = word.account_id AND one.deleted_at IS NULL
WHERE (expires_at > now()) IS NOT FALSE AND {chosen}
ORDER BY word.id

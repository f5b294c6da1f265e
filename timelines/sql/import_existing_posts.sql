-- Deleted posts count too, so that a second run does not bring them back.
SELECT place
FROM unnest(%(authors)s::bigint[], %(external_ids)b::text[], %(keys)b::text[])
    WITH ORDINALITY AS given (author_id, external_id, key, place)
WHERE CASE WHEN given.external_id IS NULL
    THEN (SELECT true FROM posts_post WHERE author_id = given.author_id AND idempotency_key = given.key)
    ELSE (SELECT true FROM posts_post WHERE external_id = given.external_id)
END

INSERT INTO graph_attempts AS attempts (digest, count, window_ends)
VALUES (%(digest)s, 1, now() + %(seconds)s::int * interval '1 second')
ON CONFLICT (digest) DO UPDATE
SET count = CASE WHEN attempts.window_ends > now() THEN attempts.count + 1 ELSE 1 END,
    window_ends = CASE
        WHEN attempts.window_ends > now() THEN attempts.window_ends ELSE excluded.window_ends
    END
RETURNING count, extract(epoch FROM window_ends - now())::float8

-- The highest id below which no post is still being written. See posts/sql/insert.sql.
SELECT (least(
           floor(extract(epoch FROM now() - %(grace)s) * 1000)::bigint,
           min(objid::bigint) * 1000
       ) << 20) - 1
FROM pg_locks
WHERE locktype = 'advisory'
  AND classid::bigint = %(marker_class)s
  AND objsubid = 2
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())

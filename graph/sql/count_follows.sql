-- The new timeline version is the backfill: the follower's next read rebuilds their timeline.
UPDATE graph_account AS account
SET following_count = following_count + ends.outgoing * %(change)s,
    follower_count = follower_count + ends.incoming * %(change)s,
    context_version = CASE WHEN ends.outgoing > 0
        THEN feed_next_version(context_version) ELSE context_version END,
    timeline_version = CASE WHEN ends.outgoing > 0
        THEN feed_next_version(timeline_version) ELSE timeline_version END
FROM (
    SELECT id, sum(outgoing) AS outgoing, sum(1 - outgoing) AS incoming
    FROM (
        SELECT unnest((SELECT %(followers)s::bigint[])), 1
        UNION ALL
        SELECT unnest((SELECT %(followees)s::bigint[])), 0
    ) AS sides (id, outgoing)
    GROUP BY id
) AS ends
WHERE account.id = ends.id

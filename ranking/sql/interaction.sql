-- Whom the interaction is with, its kind, and when it happened: null if it has been undone.
SELECT CASE WHEN author.deleted_at IS NULL THEN author.id END,
       CASE WHEN item.id = post.id THEN 'like' WHEN item.reply_to_id IS NULL THEN 'repost' ELSE 'reply' END,
       CASE
           WHEN item.id = post.id
               THEN (SELECT created_at FROM posts_like WHERE account_id = %(actor)s AND post_id = post.id)
           WHEN item.deleted_at IS NULL AND item.taken_down_at IS NULL THEN item.created_at
       END
FROM posts_post AS post, posts_post AS item, graph_account AS author
WHERE post.id = %(post)s AND item.id = %(item)s AND author.id = post.author_id

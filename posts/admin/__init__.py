"""Moderation in the admin. Importing a module registers its pages."""

from posts.admin import audit_log, posts, queue

__all__ = ["audit_log", "posts", "queue"]

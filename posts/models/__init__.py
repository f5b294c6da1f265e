from posts.models.content import CountChange, Like, Post, Route
from posts.models.moderation import Action, Case, ClearedProfile, Decision, Exhibit, Report

__all__ = [
    "Action",
    "Case",
    "ClearedProfile",
    "CountChange",
    "Decision",
    "Exhibit",
    "Like",
    "Post",
    "Report",
    "Route",
]

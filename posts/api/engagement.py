from collections.abc import Callable
from typing import ClassVar

from django.http import HttpResponse
from rest_framework.request import Request

from feedsite.api.codec import answer
from feedsite.api.operations import Operation
from feedsite.limits import Activity
from graph.api.endpoint import Endpoint
from graph.gate import Viewer
from graph.tokens import Scope
from posts.likes import like, unlike
from posts.presentation import PostView
from posts.reading import Found, original_id_of, post_id_named
from posts.reposts import repost, undo_repost


class Mark(Endpoint):
    scopes = {"PUT": Scope.ENGAGE, "DELETE": Scope.ENGAGE}
    changes: ClassVar[tuple[Callable[[Viewer, int], Found], Callable[[int, int], None]]]

    def put(self, request: Request, post: str) -> HttpResponse:
        viewer = self.caller.user_viewer
        found = self.changes[0](viewer, post_id_named(viewer, post))
        return answer(found.view_for(viewer.account_id))

    def delete(self, request: Request, post: str) -> HttpResponse:
        viewer = self.caller.user_viewer
        self.changes[1](viewer.account_id, original_id_of(viewer, post_id_named(viewer, post)))
        return answer()


class Liking(Mark):
    operations = {
        "PUT": Operation("like", "Like a post", PostView),
        "DELETE": Operation("unlike", "Take a like back"),
    }
    changes = like, unlike


class Reposting(Mark):
    operations = {
        "PUT": Operation("repost", "Repost a post", PostView),
        "DELETE": Operation("undo_repost", "Take a repost back"),
    }
    changes = repost, undo_repost
    # A repost fans out as a post does.
    activities = {"PUT": Activity.POST}

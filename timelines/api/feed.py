from functools import partial
from typing import Any

from django.http import HttpResponse
from rest_framework.request import Request

from feedsite.api.codec import answer
from feedsite.api.inputs import read_limit
from feedsite.api.operations import PAGING, Operation, Parameter
from feedsite.database import DATABASE_OUTAGES
from feedsite.errors import Invalid
from feedsite.limits import Meter
from graph.api.authentication import credential_of, readmit
from graph.api.endpoint import Endpoint
from graph.passes import Keeper
from graph.tokens import Scope
from timelines.cached_feed import read_cached_feed
from timelines.feed import CHRONOLOGICAL, FeedPage, poll_feed
from timelines.modes import read_feed
from timelines.ranked import RANKED
from timelines.trace import Trace


class Feed(Endpoint):
    scopes = {"GET": Scope.READ}
    meter: Meter | None = None

    def charge(self, meter: Meter) -> None:
        """Left to the read, which does it in a round trip that it makes anyway."""
        self.meter = meter

    @Operation(
        "get_feed",
        "Read the feed, or poll it for what is new",
        FeedPage,
        parameters=[
            *PAGING,
            Parameter(
                "mode",
                "The order. A cursor carries its own.",
                {"type": "string", "enum": [CHRONOLOGICAL, RANKED]},
            ),
            Parameter("since", "A poll_cursor: gives what has arrived since."),
            Parameter(
                "explain", "Adds the parts of each score to a ranked page.", {"type": "boolean"}
            ),
        ],
    )
    def get(self, request: Request) -> HttpResponse:
        viewer, query = self.caller.user_viewer, request.query_params.dict()
        cursor, since = query.get("cursor"), query.get("since")
        mode, explain = query.get("mode") or CHRONOLOGICAL, query.get("explain") or "false"
        if mode not in (CHRONOLOGICAL, RANKED):
            raise Invalid(f"mode must be {CHRONOLOGICAL} or {RANKED}.", field="mode")
        if explain not in ("true", "false"):
            raise Invalid("explain must be true or false.", field="explain")
        if cursor and since:
            raise Invalid(
                "Send cursor for older posts or since for newer, not both.", field="since"
            )
        is_service, again = self.caller.is_service, partial(readmit, request)
        keeper = Keeper(credential_of(request), viewer.account_id, is_service, again)
        trace = Trace(self.meter, keeper)
        if since:
            return answer(poll_feed(viewer, read_limit(request), since, trace))
        wishes = {"ranked": mode == RANKED, "explain": explain == "true"}
        return answer(read_feed(viewer, read_limit(request), cursor, trace, **wishes))

    def handle_exception(self, exc: Exception) -> Any:
        request, query = self.request, self.request.query_params
        if not (isinstance(exc, DATABASE_OUTAGES) and request.method in ("GET", "HEAD")):
            return super().handle_exception(exc)
        place = query.get("cursor"), query.get("since")
        return answer(read_cached_feed(credential_of(request), read_limit(request), *place)[1])

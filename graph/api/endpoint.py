"""The base of every API view."""

from collections.abc import Mapping
from typing import Any, ClassVar

from django.conf import settings
from django.utils.functional import cached_property
from rest_framework.request import Request
from rest_framework.views import APIView

from feedsite.api.inputs import read_limit
from feedsite.api.operations import Operation
from feedsite.errors import Unauthenticated
from feedsite.limits import Activity, Meter
from feedsite.paging import Paging
from graph.accounts import locate_account, no_such_user
from graph.api.authentication import caller_of
from graph.gate import NOBODY, Caller
from graph.references import parse_reference
from graph.tokens import Scope

# An external id may hold slashes, so addresses that go on after {user} must be listed first.
USER_IN_PATH = r"(?P<user>ext:.+|[^/]+)"

_USUAL_ACTIVITY = {Scope.READ: Activity.READ, Scope.POST: Activity.POST}


class Endpoint(APIView):
    # The scope each method needs; None takes any token. A method that is missing is refused.
    scopes: ClassVar[Mapping[str, Scope | None]]
    # For methods that several endpoints share, and that so cannot carry their own.
    operations: Mapping[str, Operation] = {}
    # Methods that may be called with no token at all.
    open_methods: ClassVar[tuple[str, ...]] = ()
    # The rate limit of a method, where it is not the usual one for its scope.
    activities: ClassVar[Mapping[str, Activity]] = {}
    # Whether a user may name a suspended account here, which otherwise does not seem to exist.
    reaches_suspended: ClassVar[bool] = False

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """There are no formats or versions to negotiate."""
        self.check_permissions(request)

    def check_permissions(self, request: Request) -> None:
        method = "GET" if request.method == "HEAD" else str(request.method)
        if method in self.open_methods and caller_of(request) is None:
            return
        caller = self.caller
        if method not in self.scopes:
            self.http_method_not_allowed(request)
        if scope := self.scopes[method]:
            caller.require_scope(scope)
            if self.is_limited:
                activity = self.activities.get(method) or _USUAL_ACTIVITY.get(
                    scope, Activity.ENGAGE
                )
                self.charge(Meter(activity, caller.viewer.account_id))

    def charge(self, meter: Meter) -> None:
        meter.charge()

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {"Allow": ", ".join(self.scopes)}

    @cached_property
    def caller(self) -> Caller:
        caller = caller_of(self.request)
        if caller is None:
            raise Unauthenticated("This call needs the header Authorization: Bearer TOKEN.")
        return caller

    @property
    def is_limited(self) -> bool:
        """A service key speaks for many people, so their limits are its owner's to keep."""
        caller = caller_of(self.request)
        return caller is None or not caller.is_service

    def account_id(self, user: str, *, even_suspended: bool = False, field: str = "user") -> int:
        if user == "me":
            return self.caller.user_id
        reference = parse_reference(user, field)
        if reference.column == "external_id" and not settings.FEED_SHOW_EXTERNAL_IDS:
            # Otherwise anyone could test which account has, say, a given e-mail address.
            self.caller.require_service("Naming a user by external id")
        account_id, is_suspended = locate_account(reference)
        reached = (
            even_suspended or self.reaches_suspended or self.caller.viewer.account_id == NOBODY
        )
        if is_suspended and not reached:
            raise no_such_user()
        return account_id

    def controlled_account_id(self, user: str) -> int:
        account_id = self.account_id(user)
        self.caller.require_control_of(account_id)
        return account_id

    def paging(self, list_name: str) -> Paging:
        scope = f"{list_name} for {self.caller.viewer.account_id}"
        return Paging(scope, self.request.query_params.get("cursor"), read_limit(self.request))

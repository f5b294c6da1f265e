"""`/healthz` and `/readyz`, answered before the host check and the HTTPS redirect."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase, JsonResponse

from feedsite.database import DATABASE_OUTAGES, query
from feedsite.postgres.patience import Deadline
from feedsite.proxies import Handler
from feedsite.redis import RedisUnavailable, link

PROBE_SECONDS = 1


def probe_middleware(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path_info == "/healthz":
            return JsonResponse({"alive": True})
        if request.path_info == "/readyz":
            return _readiness()
        return get_response(request)

    return middleware


def servers_up() -> dict[str, bool]:
    with Deadline(PROBE_SECONDS):
        postgres = _answers(lambda: query("SELECT 1"))
    return {"postgres": postgres, "redis": _answers(link.ping)}


def _readiness() -> JsonResponse:
    up = servers_up()
    # Feeds are served with either, so the loss of one must not take this process out of rotation.
    body = {"ready": any(up.values()), **up}
    return JsonResponse(body, status=200 if body["ready"] else 503)


def _answers(ask: Callable[[], object]) -> bool:
    try:
        ask()
    except (*DATABASE_OUTAGES, RedisUnavailable):
        return False
    return True

"""`/healthz` and `/readyz`, answered before the host check and the HTTPS redirect."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase, JsonResponse

from feedsite.database import DATABASE_OUTAGES, query
from feedsite.proxies import Handler
from feedsite.redis import RedisUnavailable, link


def probe_middleware(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path_info == "/healthz":
            return JsonResponse({"alive": True})
        if request.path_info == "/readyz":
            return _readiness()
        return get_response(request)

    return middleware


def _readiness() -> JsonResponse:
    postgres = _answers(lambda: query("SELECT 1"))
    redis = _answers(lambda: link.call("PING"))
    # Feeds are served without Redis, so its loss must not take this process out of rotation.
    body = {"ready": postgres, "postgres": postgres, "redis": redis}
    return JsonResponse(body, status=200 if postgres else 503)


def _answers(ask: Callable[[], object]) -> bool:
    try:
        ask()
    except (*DATABASE_OUTAGES, RedisUnavailable):
        return False
    return True

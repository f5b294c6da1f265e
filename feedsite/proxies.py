"""Takes the client's address and scheme from a proxy, but only from one that is trusted."""

from collections.abc import Callable
from ipaddress import ip_address

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]


def trusted_proxy_middleware(get_response: Handler) -> Handler:
    if not settings.FEED_TRUSTED_PROXIES:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponseBase:
        meta = request.META
        if _is_trusted(meta.get("REMOTE_ADDR", "")):
            scheme = meta.get("HTTP_X_FORWARDED_PROTO", "").rpartition(",")[2].strip().lower()
            if scheme in ("http", "https"):
                meta["wsgi.url_scheme"] = scheme
            # Each proxy appends its peer, so anything left of the first stranger may be forged.
            hops = [hop.strip() for hop in meta.get("HTTP_X_FORWARDED_FOR", "").split(",")]
            while hops and hops[-1] and _is_trusted(meta["REMOTE_ADDR"]):
                meta["REMOTE_ADDR"] = hops.pop()
        return get_response(request)

    return middleware


def _is_trusted(address: str) -> bool:
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return any(parsed in network for network in settings.FEED_TRUSTED_PROXIES)

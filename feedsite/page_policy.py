"""The Content-Security-Policy of every page: nothing inline, and nothing from elsewhere."""

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from feedsite.proxies import Handler


def page_policy_middleware(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        pictures = "".join(f" https://{host}:*" for host in settings.FEED_MEDIA_HOSTS)
        response.headers.setdefault(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
            f"img-src 'self' data:{pictures}; form-action 'self'; base-uri 'none'; "
            "frame-ancestors 'none'",
        )
        return response

    return middleware

"""What operators and their monitoring ask."""

import hmac
import os
from importlib.metadata import version

from django.conf import settings
from django.http import HttpResponse
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from rest_framework.request import Request

from feedsite.api.codec import answer
from graph.api.authentication import bearer_secret
from graph.api.endpoint import Endpoint
from graph.tokens import Scope
from outbox.backlog import measure_backlog
from timelines.models import PulledAuthor
from timelines.operating.gauges import SiteCollector


class Status(Endpoint):
    scopes = {"GET": Scope.READ}

    def get(self, request: Request) -> HttpResponse:
        self.caller.require_service()
        return answer(
            {
                "outbox": measure_backlog(),
                "pulled_authors": PulledAuthor.objects.count(),
                "version": version("feedsite"),
            }
        )


class Metrics(Endpoint):
    scopes = {"GET": Scope.READ}

    def check_permissions(self, request: Request) -> None:
        # Tried before the gate, so that the metrics token works without PostgreSQL.
        secret, token = bearer_secret(request) or "", settings.FEED_METRICS_TOKEN
        if not (token and hmac.compare_digest(secret.encode(), token.encode())):
            super().check_permissions(request)
            self.caller.require_service()

    def get(self, request: Request) -> HttpResponse:
        registry = REGISTRY
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
            registry = CollectorRegistry()
            MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        body = generate_latest(registry) + generate_latest(SiteCollector())
        return HttpResponse(body, content_type=CONTENT_TYPE_LATEST)

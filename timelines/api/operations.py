"""What operators and their monitoring ask."""

import hmac
import os
from importlib.metadata import version

import msgspec
from django.conf import settings
from django.http import HttpResponse
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from rest_framework.request import Request

from feedsite.api.codec import answer
from feedsite.api.operations import Operation
from graph.api.authentication import bearer_secret
from graph.api.endpoint import Endpoint
from graph.tokens import Scope
from outbox.backlog import Backlog, measure_backlog
from timelines.models import PulledAuthor
from timelines.operating.gauges import SiteCollector


class SiteStatus(msgspec.Struct):
    outbox: Backlog
    pulled_authors: int
    version: str


class Status(Endpoint):
    scopes = {"GET": Scope.READ}

    @Operation("get_status", "How much work is waiting (service key)", SiteStatus)
    def get(self, request: Request) -> HttpResponse:
        self.caller.require_service()
        return answer(
            SiteStatus(measure_backlog(), PulledAuthor.objects.count(), version("feedsite"))
        )


class Metrics(Endpoint):
    scopes = {"GET": Scope.READ}

    def check_permissions(self, request: Request) -> None:
        # Tried before the gate, so that the metrics token works without PostgreSQL.
        secret, token = bearer_secret(request) or "", settings.FEED_METRICS_TOKEN
        if not (token and hmac.compare_digest(secret.encode(), token.encode())):
            super().check_permissions(request)
            self.caller.require_service()

    @Operation("get_metrics", "Prometheus metrics (service key or metrics token)", "text/plain")
    def get(self, request: Request) -> HttpResponse:
        registry = REGISTRY
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
            registry = CollectorRegistry()
            MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        body = generate_latest(registry) + generate_latest(SiteCollector())
        return HttpResponse(body, content_type=CONTENT_TYPE_LATEST)

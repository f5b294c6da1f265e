"""Loads, in each web worker, the WSGI application that the settings name."""

import os

from django.core.handlers.wsgi import WSGIHandler
from django.core.servers.basehttp import get_internal_wsgi_application


def load() -> WSGIHandler:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "feedsite.settings")
    return get_internal_wsgi_application()

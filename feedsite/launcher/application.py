"""Loads, in each web worker, the WSGI application that the settings name."""

import os
from wsgiref.types import WSGIApplication

from django.core.servers.basehttp import get_internal_wsgi_application

from feedsite.launcher.cores import on_one_core


def load() -> WSGIApplication:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "feedsite.settings")
    return on_one_core(get_internal_wsgi_application())

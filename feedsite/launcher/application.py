"""Loads, in each web worker, the WSGI application that the settings name."""

import os
from wsgiref.types import WSGIApplication

from django.core.servers.basehttp import get_internal_wsgi_application
from django.utils.module_loading import import_string

from feedsite.launcher.cores import on_one_core


def load() -> WSGIApplication:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "feedsite.settings")
    application = get_internal_wsgi_application()
    import_string("outbox.tallies.keep_saving")()
    return on_one_core(application)

from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection

from feedsite.launcher.services import ALL_SERVICES, running_services


def environment_of(stack):
    """Aims the product's own processes at this run's database and keys."""
    name = f"/{connection.settings_dict['NAME']}"
    databases = {
        setting: urlsplit(url)._replace(path=name).geturl()
        for setting, url in stack.environment.items()
        if setting.startswith("DATABASE_")
    }
    return {
        "DJANGO_SETTINGS_MODULE": "feedsite.settings",
        **databases,
        "FEED_REDIS_PREFIX": settings.FEED_REDIS_PREFIX,
        "ALLOWED_HOSTS": "127.0.0.1",
        "FEED_HTTPS": "off",
    }


def real_processes(stack, names=ALL_SERVICES, concurrency=2, **more):
    return running_services(environment_of(stack) | more, names, concurrency=concurrency)

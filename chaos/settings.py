"""The product's settings, with limits out of the way and bounds small enough to be crossed."""

import os

from feedsite.settings import *  # noqa: F403

ALLOWED_HOSTS = ["127.0.0.1"]
SECURE_SSL_REDIRECT = False
FEED_RATES = dict.fromkeys(FEED_RATES, (10**6, 60))  # noqa: F405
FEED_TIMELINE_SIZE = 100
FEED_PULL_THRESHOLD = 12_000

if os.environ.get("CHAOS_SABOTAGE"):
    INSTALLED_APPS = [*INSTALLED_APPS, "chaos.sabotage.Sabotage"]  # noqa: F405

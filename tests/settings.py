"""The product's settings, with keys and queues of this run's own."""

import os
import secrets

os.environ["FEED_REDIS_PREFIX"] = f"test-{secrets.token_hex(4)}"
os.environ["FEED_HTTPS"] = "off"

from feedsite.settings import *  # noqa: F403

ALLOWED_HOSTS = ["testserver"]
# Limits stay on, so their cost and round trips are tested, but out of the way.
FEED_RATES = dict.fromkeys(FEED_RATES, (10**6, 60))  # noqa: F405
# A busy test machine must not look like a slow scorer.
FEED_RANKING_BUDGET_MS = 10_000
# The real hasher is slow on purpose.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

"""The product's settings, plus the baselines' app and addresses."""

from feedsite.settings import *  # noqa: F403
from feedsite.settings import INSTALLED_APPS as _PRODUCT_APPS

INSTALLED_APPS = [*_PRODUCT_APPS, "actstream"]
API_URLCONF = "bench.baselines.urls"
CELERY_IMPORTS = ["bench.baselines.tasks"]

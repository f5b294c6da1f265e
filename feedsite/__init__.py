"""Settings, URLs, the Celery app, the launcher, and what all apps share."""

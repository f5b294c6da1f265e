"""Settings, from the environment or `.env`. The defaults are safe for production."""

from pathlib import Path
from typing import Any

import django_stubs_ext

from feedsite.environment import env, read_networks, read_number, read_rate, read_switch
from feedsite.launcher.addresses import resolve_addresses

django_stubs_ext.monkeypatch()

_addresses = resolve_addresses()
_package = Path(__file__).resolve().parent

FEED_TIMELINE_SIZE = read_number("FEED_TIMELINE_SIZE", 500, lowest=2, highest=10_000)
FEED_PULL_THRESHOLD = read_number("FEED_PULL_THRESHOLD", 10_000, lowest=0, highest=10**12)
FEED_SCORER: str = env.str("FEED_SCORER", "")
FEED_RANKING_BUDGET_MS = read_number("FEED_RANKING_BUDGET_MS", 150, lowest=1, highest=10_000)
FEED_DATABASE_TIMEOUT = read_number("FEED_DATABASE_TIMEOUT", 4, lowest=1, highest=3600)
FEED_POOLER_PREPARES = read_switch("FEED_POOLER_PREPARES", False)
FEED_SQL_FEED_LIMIT = read_number("FEED_SQL_FEED_LIMIT", 8, lowest=1, highest=1000)
FEED_TRACING = any(env.str(f"OTEL_EXPORTER_OTLP_{kind}ENDPOINT", "") for kind in ("", "TRACES_"))
FEED_RATE_LIMITS = read_switch("FEED_RATE_LIMITS", True)
FEED_RATES = {
    activity: read_rate(f"FEED_RATE_{activity.upper()}", default)
    for activity, default in {
        "read": "600/60",
        "post": "100/600",
        "follow": "200/600",
        "engage": "600/600",
        "report": "30/3600",
        "export": "5/3600",
        "signup": "10/3600",
        "login": "10/300",
        "login_address": "100/300",
        "login_handle": "100/900",
    }.items()
}
FEED_OPEN_SIGNUP = read_switch("FEED_OPEN_SIGNUP", False)
FEED_SHOW_EXTERNAL_IDS = read_switch("FEED_SHOW_EXTERNAL_IDS", False)
FEED_UI = read_switch("FEED_UI", True)
# Set by `feedsite demo` for the processes that it starts.
FEED_DEMO = read_switch("FEED_DEMO", False)
FEED_HTTPS = read_switch("FEED_HTTPS", True)
FEED_MEDIA_HOSTS: list[str] = [
    host.strip().lower() for host in env.list("FEED_MEDIA_HOSTS", default=[])
]
FEED_WEBHOOK_RETRY_SECONDS = read_number("FEED_WEBHOOK_RETRY_SECONDS", 5, lowest=0, highest=3600)
FEED_CORS_ORIGINS = [
    origin.strip().rstrip("/") for origin in env.list("FEED_CORS_ORIGINS", default=[])
]
FEED_TRUSTED_PROXIES = read_networks("FEED_TRUSTED_PROXIES")
FEED_METRICS_TOKEN: str = env.str("FEED_METRICS_TOKEN", "")
FEED_REDIS_PREFIX: str = env.str("FEED_REDIS_PREFIX", "feed")

SECRET_KEY = _addresses.secret_key
DEBUG = False
ALLOWED_HOSTS: list[str] = [
    host.strip() for host in env.list("ALLOWED_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])
]

INSTALLED_APPS = [
    "feedsite",
    "outbox",
    "graph",
    "posts",
    "ranking",
    "timelines",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "corsheaders",
    "django_htmx",
    "drf_spectacular_sidecar",
    "django_prometheus",
]

MIDDLEWARE = [
    "feedsite.request_scope.request_scope_middleware",
    "feedsite.proxies.trusted_proxy_middleware",
    "feedsite.probes.probe_middleware",
    "django.middleware.security.SecurityMiddleware",
    *["corsheaders.middleware.CorsMiddleware"] * bool(FEED_CORS_ORIGINS),
    # API requests end here: they have no use for sessions, cookies or static files.
    "feedsite.api.middleware.api_middleware",
    "django_prometheus.middleware.PrometheusBeforeMiddleware",
    "feedsite.page_policy.page_policy_middleware",
    "timelines.pages.outage.cached_page_middleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "graph.logins.SuspensionMiddleware",
    "feedsite.refusal_pages.RefusalPageMiddleware",
    "django_prometheus.middleware.PrometheusAfterMiddleware",
]

ROOT_URLCONF = "feedsite.urls"
API_URLCONF = "feedsite.api.urls"
WSGI_APPLICATION = "feedsite.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A checkout keeps templates/ beside the packages; a wheel carries it inside this one.
        "DIRS": [_package.parent / "templates"] if (_package.parent / "manage.py").exists() else [],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True


def _database(url: str) -> dict[str, Any]:
    named: dict[str, Any] = env.db_url_config(url)
    options = {"connect_timeout": 2, "server_side_binding": True, "prepare_threshold": 2}
    return {
        **named,
        "ENGINE": "feedsite.postgres",
        "CONN_MAX_AGE": None,
        # Outside a transaction, one would be lost behind a pooler.
        "DISABLE_SERVER_SIDE_CURSORS": True,
        "OPTIONS": options | named.get("OPTIONS", {}),
    }


DATABASES = {"default": _database(_addresses.database_url)}
if _addresses.replica_url:
    DATABASES["replica"] = _database(_addresses.replica_url) | {"TEST": {"MIRROR": "default"}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Empty unless Redis is a cluster.
REDIS_SEEDS = _addresses.redis_seeds
CACHES = {
    "default": {
        "BACKEND": "django_redis.cache.RedisCache",
        "LOCATION": _addresses.redis_url,
        "KEY_PREFIX": FEED_REDIS_PREFIX,
        "OPTIONS": {
            "SOCKET_CONNECT_TIMEOUT": 1,
            "SOCKET_TIMEOUT": 1,
            "SERIALIZER": "django_redis.serializers.json.JSONSerializer",
        },
    }
}

AUTH_USER_MODEL = "graph.Account"
AUTHENTICATION_BACKENDS = ["graph.logins.LimitedBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
SESSION_ENGINE = "graph.sessions"
CSRF_FAILURE_VIEW = "feedsite.refusal_pages.stale_form_page"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"

SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = FEED_HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if FEED_HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = FEED_HTTPS
DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024

TIME_ZONE = "UTC"
USE_I18N = False

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["graph.api.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": ["feedsite.api.codec.Parser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "feedsite.api.codec.JsonOnly",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "feedsite.api.failures.handle_exception",
    "UNAUTHENTICATED_USER": None,
    "DEFAULT_SCHEMA_CLASS": "feedsite.api.schema.DeclaredSchema",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Feedsite",
    "DESCRIPTION": "A social news feed. Press Authorize, and give a user's token or a service key.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_PATCH": False,
    "APPEND_COMPONENTS": {"securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}}},
}

CORS_ALLOW_ALL_ORIGINS = "*" in FEED_CORS_ORIGINS
CORS_ALLOWED_ORIGINS = [origin for origin in FEED_CORS_ORIGINS if origin != "*"]
CORS_URLS_REGEX = "^/v1/"
# Not X-Act-As: a service key has no place in a browser.
CORS_ALLOW_HEADERS = [
    "authorization",
    "content-type",
    "idempotency-key",
    "traceparent",
    "x-request-id",
]
CORS_EXPOSE_HEADERS = ["idempotent-replayed", "retry-after", "x-request-id"]

CELERY_BROKER_URL = _addresses.broker_url
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "global_keyprefix": f"{FEED_REDIS_PREFIX}:broker:",
    "socket_connect_timeout": 2,
    "socket_timeout": 5,
    "confirm_publish": True,
    # The outbox recovers lost tasks. With this on, each acknowledgement that meets a dead Redis
    # leaks one of the worker's prefetch slots, and it soon stops taking tasks for good.
    "ack_emulation": False,
}
CELERY_BEAT_SCHEDULER = "outbox.scheduler:RelayScheduler"
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {"fanout": {}, "bulk": {}, "webhooks": {}}
CELERY_TASK_DEFAULT_QUEUE = "fanout"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# Without this, prefork reconnects to PostgreSQL around every task.
CELERY_DB_REUSE_MAX = 10**9

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "feedsite.logs.Formatter"}},
    # Django logs every 503 as an error, and the breaker has already said it once.
    "filters": {
        "failures": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: bool(record.exc_info),
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "WARNING"},
        "django.request": {"level": "ERROR", "filters": ["failures"]},
    },
}

"""Django's settings. docs/settings.md lists the environment variables that they come from."""

import ssl
import sys
from pathlib import Path

from avinas_club import environment
from avinas_club.pages.assets import static_url

DATA_DIR = environment.data_folder()
SECRET_KEY = environment.secret_key(DATA_DIR)
DATABASES = {"default": environment.database(DATA_DIR)}
REDIS_URL = environment.address("REDIS_URL", "redis", "rediss")
PUBLIC_URL = environment.public_url()
THROTTLE = environment.switch("AVINAS_THROTTLE", "on")
WEBHOOKS_PRIVATE = environment.switch("AVINAS_WEBHOOKS_PRIVATE", "off")
TRUSTED_PROXIES = environment.networks("AVINAS_TRUSTED_PROXIES")
LOG_FORMAT = environment.choice(
    "AVINAS_LOG_FORMAT", "text" if sys.stderr.isatty() else "json", "json", "text"
)
LOG_LEVEL = environment.choice("AVINAS_LOG_LEVEL", "warning", "info", "warning", "error").upper()

DEBUG = False

# Either behind a proxy that speaks HTTPS, or on a hall's own network; see docs/security.md.
HTTPS = PUBLIC_URL.lower().startswith("https://")
ALLOWED_HOSTS = environment.allowed_hosts(PUBLIC_URL, HTTPS)
CSRF_TRUSTED_ORIGINS = [environment.origin(PUBLIC_URL)] if PUBLIC_URL else []
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
# Over plain HTTP, browsers ignore this header and complain of it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if HTTPS else None
# Some clubs meet once a month.
SESSION_COOKIE_AGE = 90 * 24 * 3600

INSTALLED_APPS = [
    "avinas_club",
    "avinas_club.pages",
    "records",
    "leagues",
    "games",
    "players",
    "scoring",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "avinas_club.server.logs.RequestLogMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "avinas_club.api.base.cors.PublicReadsMiddleware",
    "avinas_club.server.limits.LimitsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "avinas_club.pages.middleware.FilesMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "avinas_club.pages.middleware.PageMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "avinas_club.pages.presses.OnceMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "avinas_club.urls"
WSGI_APPLICATION = "avinas_club.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "players.User"
LOGIN_URL = "/sign-in/"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("lt", "Lietuvių")]
LOCALE_PATHS = [Path(__file__).parent / "locale"]
FORMAT_MODULE_PATH = "avinas_club.formats"
TIME_ZONE = "UTC"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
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
FORM_RENDERER = "avinas_club.pages.forms.FormRenderer"
CSRF_FAILURE_VIEW = "avinas_club.pages.presses.csrf_failure"
# "Who came" has a tick for each of up to 1,000 pairs, and one for each player without a partner.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
STATIC_URL = static_url()
WHITENOISE_USE_FINDERS = True
WHITENOISE_ALLOW_ALL_ORIGINS = False
WHITENOISE_AUTOREFRESH = False
WHITENOISE_MAX_AGE = 365 * 24 * 3600

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "avinas_club.api.base.authentication.BearerAuthentication",
        "avinas_club.api.base.authentication.BrowserAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": ["avinas_club.api.base.bodies.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["avinas_club.api.base.bodies.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "avinas_club.api.base.schema.Schema",
    "EXCEPTION_HANDLER": "drf_standardized_errors.handler.exception_handler",
}
DRF_STANDARDIZED_ERRORS = {"EXCEPTION_HANDLER_CLASS": "avinas_club.api.base.errors.Handler"}
SPECTACULAR_SETTINGS = {
    "TITLE": "Avinas Club",
    "DESCRIPTION": "Score sheets, standings and ratings for clubs that play Avinas.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "GET_LIB_DOC_EXCLUDES": "avinas_club.api.base.schema.undescribed",
    "COMPONENT_SPLIT_PATCH": False,
    # Choices stay where they are used, so that adding one never renames a component.
    "POSTPROCESSING_HOOKS": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

# Messages only make things quicker (see common/queueing.py), so nothing here retries or waits long.
CELERY_BROKER_URL = REDIS_URL or "memory://"
# Left to itself, Celery accepts any certificate.
CELERY_BROKER_USE_SSL = REDIS_URL.startswith("rediss:") and {"ssl_cert_reqs": ssl.CERT_REQUIRED}
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 3}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"redacted": {"()": "avinas_club.server.logs.Formatter", "layout": LOG_FORMAT}},
    "filters": {"unrepeated": {"()": "avinas_club.server.logs.Unrepeated"}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "redacted", "filters": ["unrepeated"]}
    },
    "root": {"handlers": ["console"], "level": "ERROR" if LOG_LEVEL == "ERROR" else "WARNING"},
    "loggers": {"avinas_club": {"level": LOG_LEVEL}, "django": {"handlers": [], "level": "ERROR"}},
}

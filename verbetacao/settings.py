"""Everything that varies between sites comes from the environment; docs/operations.md lists it."""

import gc
from pathlib import Path
from urllib.parse import urlsplit

import environ
from csp.constants import NONE, SELF

from verbetacao.core.home import home, read_or_create_secret_key, site_id, socket_folder

# A batch makes many short-lived objects and few cycles; at the default, collecting takes a third of an import.
gc.set_threshold(500_000)

YEAR_IN_SECONDS = 365 * 24 * 3600

env = environ.Env()
PACKAGE = Path(__file__).parent
# A checkout has `templates/` and `static/` beside the package. A wheel has them inside it; see hatch_build.py.
PAGE_FILES = PACKAGE if (PACKAGE / "templates" / "base.html").is_file() else PACKAGE.parent
HOME = home()

SECRET_KEY = env.str("SECRET_KEY", "") or read_or_create_secret_key()
DEBUG = False

# The address that people use. Without one, the site answers on loopback alone.
SITE_URL = env.str("VERBETACAO_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if _site_host := urlsplit(SITE_URL).hostname:
    ALLOWED_HOSTS.append(_site_host)
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
if SITE_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = True
    CSRF_COOKIE_SECURE = True
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^health$"]
    SECURE_HSTS_SECONDS = YEAR_IN_SECONDS
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_HSTS_PRELOAD = True
# Browsers share cookies between ports, so sites on one machine would sign each other out.
_cookie_suffix = "site" if SITE_URL else site_id()
SESSION_COOKIE_NAME = f"session-{_cookie_suffix}"
CSRF_COOKIE_NAME = f"csrf-{_cookie_suffix}"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

# Whether the site runs these servers itself; see `local/servers.py`.
LOCAL_DATABASE = not env.str("DATABASE_URL", "")
LOCAL_REDIS = not env.str("REDIS_URL", "")
_local_database = {
    "ENGINE": "django.db.backends.postgresql",
    "HOST": str(socket_folder()),
    "PORT": "5432",
    "USER": "verbetacao",
    "NAME": "verbetacao",
}
_database = _local_database if LOCAL_DATABASE else env.db("DATABASE_URL")
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = Path(env.str("VERBETACAO_FILES", "") or HOME / "files")
BACKUPS = Path(env.str("VERBETACAO_BACKUPS", "") or HOME / "backups")
BACKUPS_KEPT = max(env.int("VERBETACAO_BACKUPS_KEPT", 7), 1)
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20

CELERY_BROKER_URL = f"redis+socket://{socket_folder()}/redis.sock" if LOCAL_REDIS else env.str("REDIS_URL")
# A message only says "look at this job", and its row decides who runs it. So redelivery is harmless and a lost
# message is sent again, which is why Redis's visibility timeout is left alone and publishing fails fast.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 2}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "default"
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_IMPORTS = ["verbetacao.jobs.tasks"]
CELERY_BEAT_SCHEDULER = "django_celery_beat.schedulers:DatabaseScheduler"
CELERY_BEAT_SCHEDULE = {"sweep": {"task": "sweep", "schedule": 10, "options": {"expire_seconds": 30}}}

INSTALLED_APPS = [
    "verbetacao.local",
    "verbetacao.api",
    "verbetacao.review",
    "verbetacao.catalog",
    "verbetacao.experiments",
    "verbetacao.learning",
    "verbetacao.hierarchy",
    "verbetacao.imports",
    "verbetacao.vocabulary",
    "verbetacao.corpus",
    "verbetacao.jobs",
    "verbetacao.accounts",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_celery_beat",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "verbetacao.accounts.language.chosen_language",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "verbetacao.accounts.access.AccessMiddleware",
    "verbetacao.core.web.RefusalMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "verbetacao.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PAGE_FILES / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "verbetacao.core.tags"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [PAGE_FILES / "static"]
WHITENOISE_USE_FINDERS = True
DEMO = env.bool("VERBETACAO_DEMO", False)

AUTH_USER_MODEL = "accounts.User"
SIGN_IN_BACKEND = "django.contrib.auth.backends.ModelBackend"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", SIGN_IN_BACKEND]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGOUT_REDIRECT_URL = "sign-in"
PASSWORD_RESET_TIMEOUT = 3 * 24 * 3600  # of a link for choosing a password; templates/accounts/link.html tells of it
LOGIN_REDIRECT_URL = "home"
# Behind a proxy everyone shares an address, so an address alone must never be locked out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = 0.25  # hours
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_USERNAME_CALLABLE = "verbetacao.accounts.models.attempted_username"
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True

LANGUAGE_CODE = "pt-br"
LANGUAGES = [("pt-br", "Português"), ("en", "English")]
LOCALE_PATHS = [PACKAGE / "locale"]
LANGUAGE_COOKIE_AGE = YEAR_IN_SECONDS
TIME_ZONE = env.str("VERBETACAO_TIME_ZONE", "") or "America/Sao_Paulo"
CELERY_TIMEZONE = TIME_ZONE

API_REQUESTS_A_MINUTE = env.int("VERBETACAO_API_RATE", 1200)
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "verbetacao.api.access.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["verbetacao.api.access.HasScope"],
    "DEFAULT_THROTTLE_CLASSES": ["verbetacao.api.access.TokenThrottle"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "verbetacao.api.errors.handle",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Verbetação",
    "VERSION": "1",
    "DESCRIPTION": "Send `Authorization: Bearer TOKEN`. Admins [create tokens](/admin/tokens/) on [the site](/).",
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "SERVE_INCLUDE_SCHEMA": False,
    "AUTHENTICATION_WHITELIST": ["verbetacao.api.access.BearerAuthentication"],
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "filters": {
        "not_health": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: not record.getMessage().endswith(" /health"),
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["not_health"]}},
    "root": {"handlers": ["console"], "level": env.str("VERBETACAO_LOG_LEVEL", "") or "WARNING"},
    # Refused requests are not logged, because their paths can hold one-time links.
    "loggers": {name: {"level": "ERROR"} for name in ("django.request", "django.security.csrf", "axes", "numba")},
}

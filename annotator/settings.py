"""Settings. All that differs between installations comes from the environment."""

from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.utils.csp import CSP

from annotator.datafolder import open_data_folder, stored_secret

env = environ.Env()

DATA_DIR = open_data_folder()
BUNDLE_DIR = Path(__file__).parent / "bundle"
SECRET_KEY = env.str("ZHUPI_SECRET_KEY", "") or stored_secret(DATA_DIR)

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "rest_framework",  # for its Chinese messages
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "annotator.trash",
    "annotator.accounts",
    "annotator.jobs",
    "annotator.projects",
    "annotator.corpus",
    "annotator.terminology",
    "annotator.suggestions",
    "annotator.labelling",
    "annotator.learning",
    "annotator.review",
    "annotator.search",
    "annotator.dashboard",
    "annotator.curation",
    "annotator.coding",
    "annotator.deletion",
    "annotator.exchange",
    "annotator.purging",
    "annotator.installation",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "annotator.middleware.StaticGZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "annotator.middleware.never_cache",
    "annotator.exchange.views.downloads.measure_downloads",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "annotator.urls"
APPEND_SLASH = False
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
TIME_ZONE = "UTC"

# Database

database: dict[str, Any]
if env.str("DATABASE_URL", ""):
    database = env.db()
else:
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "zhupi.sqlite3"}
if database["ENGINE"].endswith("sqlite3"):
    database["ENGINE"] = "annotator.sqlite"
    database["OPTIONS"] = {
        "timeout": 30,
        # FULL puts each commit on the disk before the save is acknowledged.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;",
    }
DATABASES = {"default": {**database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Files

STATIC_URL = "/static/"
STATICFILES_DIRS = [BUNDLE_DIR]
WHITENOISE_USE_FINDERS = True
WHITENOISE_IMMUTABLE_FILE_TEST = r"^/static/assets/"
MEDIA_ROOT = DATA_DIR / "files"
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := env.str("ZHUPI_S3_BUCKET", ""):
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": bucket,
            "endpoint_url": env.str("ZHUPI_S3_URL", "") or None,
            "file_overwrite": False,
            "max_memory_size": 8 * 2**20,
        },
    }
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "annotator.api.uploads.SpoolingUploadHandler",
]
FILE_UPLOAD_PERMISSIONS = 0o600
DATA_UPLOAD_MAX_NUMBER_FILES = 10_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 2**20

# Jobs

REDIS_URL = env.str("REDIS_URL", "")
BROKER_FILE = DATA_DIR / "broker.sqlite3"
#: A running job whose worker has been silent for this long is taken to be lost.
JOB_SILENCE = timedelta(seconds=env.float("ZHUPI_JOB_SILENCE", 45))

# Security

PUBLIC_URL = env.str("ZHUPI_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("ZHUPI_HOSTS", default=[])]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_HTTPS_PROXY = PUBLIC_URL.startswith("https://")
if BEHIND_HTTPS_PROXY:
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^api/health$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "annotator.accounts.sessions.PasswordBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("CommonPassword", "NumericPassword")
]
# A whole hospital may share one address, so a lock-out is for one name at one address.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_CALLABLE = "annotator.accounts.authentication.locked_out"
SESSION_ENGINE = "annotator.accounts.sessions"
SESSION_COOKIE_NAME = "zhupi_session"
CSRF_COOKIE_NAME = "zhupi_csrf"
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],
    "base-uri": [CSP.NONE],
    "object-src": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotator.accounts.authentication.TokenAuthentication",
        "annotator.accounts.authentication.CookieAuthentication",
    ],
    "DEFAULT_PARSER_CLASSES": ["annotator.api.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "annotator.api.handlers.error_response",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Zhupi",
    "DESCRIPTION": "Offsets count Unicode code points, and a span's end is exclusive.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"private": {"()": "annotator.logs.PrivateFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "private"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {name: {"level": "ERROR"} for name in ("django", "axes", "waitress.queue")},
}

"""Every setting comes from the environment; docs/settings.md lists them."""

from typing import Any
from urllib.parse import urlsplit

import environ
from csp.constants import NONE, SELF

from cqa_site.data_folder import PROJECT, data_folder, generated_secret_key
from ml.manifest import STARTER

env = environ.Env()
DATA_DIR = data_folder()

# Where the site stands

CQA_URL = env.str("CQA_URL", "http://127.0.0.1:8000").rstrip("/")
CQA_PRIVATE = env.bool("CQA_PRIVATE", False)
CQA_DEMO = env.bool("CQA_DEMO", False)
_url = urlsplit(CQA_URL)
CQA_ORIGIN = f"{_url.scheme}://{_url.netloc}"

DEBUG = False
SECRET_KEY = env.str("CQA_SECRET_KEY", "") or generated_secret_key(DATA_DIR)
ALLOWED_HOSTS = [_url.hostname or "", "127.0.0.1", "localhost"]
CSRF_TRUSTED_ORIGINS = [CQA_ORIGIN]
FORCE_SCRIPT_NAME = _url.path or None
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _url.scheme == "https"
ALLAUTH_TRUSTED_PROXY_COUNT = env.int("CQA_PROXIES", int(_url.scheme == "https"))
if _url.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT, SECURE_REDIRECT_EXEMPT = True, [r"(^|/)(healthz|metrics)$"]
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]  # HSTS for a whole domain is not this site's to set
if CQA_DEMO:  # cookies ignore the port, so the demo would sign people out of a real site beside it
    SESSION_COOKIE_NAME = "demo_sessionid"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "https:", "data:"],
        "base-uri": [NONE],
        "object-src": [NONE],
        "frame-ancestors": [NONE],
    }
}

# Django

INSTALLED_APPS = [
    "cqa_site",
    "cqa_site.community",
    "cqa_site.accounts",
    "cqa_site.forum",
    "cqa_site.moderation",
    "cqa_site.notifications",
    "cqa_site.search",
    "cqa_site.exchange",
    "ranking",
    "experts",
    "cqa_plugin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django.contrib.sitemaps",
    "django_htmx",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "rest_framework",
    "drf_spectacular",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "cqa_site.community.middleware.FrontDoor",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PROJECT / "templates"],  # a wheel carries them inside the cqa_site app
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "cqa_site.community.context.community",
            ],
        },
    }
]
ROOT_URLCONF = "cqa_site.urls"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LANGUAGE_CODE = env.str("CQA_LANGUAGE", "en")
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
TIME_ZONE = env.str("CQA_TIME_ZONE", "UTC")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}},
}

# What the site keeps

DATABASES: dict[str, Any] = {
    "default": env.db("DATABASE_URL")
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "site.sqlite3"}
}
DATABASES["default"] |= {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }

_counters = {
    "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
    "LOCATION": DATA_DIR / "cache",
    "OPTIONS": {"MAX_ENTRIES": 5000},
}
CACHES = {
    "default": env.cache("CACHE_URL") if env.str("CACHE_URL", "") else _counters,
    "local": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 5000}},
}


def _storage(name: str) -> dict[str, Any]:
    if bucket := env.str("CQA_S3_BUCKET", ""):
        options = {"bucket_name": bucket, "location": name, "endpoint_url": env.str("CQA_S3_ENDPOINT", None)}
        return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
    return {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": {"location": DATA_DIR / name}}


STORAGES = {
    "default": _storage("uploads"),
    "cqa_models": _storage("models"),
    "staticfiles": {"BACKEND": "cqa_site.addresses.StaticFiles"},
}
STATIC_URL = f"{_url.path}/static/"
WHITENOISE_USE_FINDERS = True  # so there is no collectstatic step

# Workers

CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "") or "filesystem://localhost"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {"max_retries": 0, "socket_connect_timeout": 2}
if CELERY_BROKER_URL.startswith("filesystem://"):
    _queue = DATA_DIR / "queue"
    _queue.mkdir(exist_ok=True)
    CELERY_BROKER_TRANSPORT = "cqa_site.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = dict.fromkeys(
        ("data_folder_in", "data_folder_out", "control_folder"), str(_queue)
    )
    CELERY_BROKER_TRANSPORT_OPTIONS["polling_interval"] = 0.05
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_DEFAULT_QUEUE = "default"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_TASK_ACKS_LATE = True  # with the line above, a busy worker holds no message that an idle one could take
CELERY_BEAT_SCHEDULE_FILENAME = str(DATA_DIR / "schedule")
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in {
        "cqa_plugin.tasks.sweep": 15,
        "cqa_site.notifications.tasks.send_mail": 60,
        "cqa_site.forum.tasks.announce_tag_changes": 60,
        "cqa_site.exchange.tasks.resume_imports": 60,
        "cqa_site.tasks.tidy_up": 3600,
    }.items()
}

# Labels and invitees

CQA_HOST = "cqa_site.host.SiteHost"
CQA_DEVICE = env.str("CQA_DEVICE", "auto")
CQA_BACKBONE_DIR = env.str("CQA_BACKBONE_DIR", "")
CQA_WORK_DIR = DATA_DIR / "work"
_starter = env.str("CQA_STARTER", "") or str(STARTER)
CQA_STARTER = "" if _starter == "none" else _starter

# Mail

CQA_SENDS_MAIL = bool(env.str("EMAIL_URL", ""))
globals().update(env.email("EMAIL_URL") if CQA_SENDS_MAIL else env.email_url_config("dummymail://"))
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("CQA_MAIL_FROM", f"noreply@{_url.hostname}")

# Accounts

AUTH_USER_MODEL = "cqa_accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = ACCOUNT_LOGOUT_REDIRECT_URL = "forum:list"
ACCOUNT_ADAPTER = "cqa_site.accounts.adapters.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if CQA_SENDS_MAIL else "none"
ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = True
ACCOUNT_CHANGE_EMAIL = CQA_SENDS_MAIL
ACCOUNT_USERNAME_VALIDATORS = "cqa_site.accounts.names.VALIDATORS"
SOCIALACCOUNT_ADAPTER = "cqa_site.accounts.adapters.SignOnAdapter"
SOCIALACCOUNT_AUTO_SIGNUP = False  # people choose their public name
CQA_OIDC_DOMAINS = [domain.strip().lower() for domain in env.list("CQA_OIDC_DOMAINS", default=[])]
SOCIALACCOUNT_ONLY = env.bool("CQA_OIDC_ONLY", False)
if SOCIALACCOUNT_ONLY:  # passwords, addresses and second factors are then the provider's
    ACCOUNT_EMAIL_VERIFICATION = "none"
else:
    INSTALLED_APPS.append("allauth.mfa")
if SOCIALACCOUNT_ONLY or env.str("CQA_OIDC_URL", ""):
    INSTALLED_APPS.append("allauth.socialaccount.providers.openid_connect")
    _provider = {
        "provider_id": "sso",
        "name": env.str("CQA_OIDC_NAME", "single sign-on"),
        "client_id": env.str("CQA_OIDC_CLIENT_ID"),
        "secret": env.str("CQA_OIDC_SECRET"),
        "settings": {"server_url": env.str("CQA_OIDC_URL")},
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"OAUTH_PKCE_ENABLED": True, "APPS": [_provider]}}

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "cqa_site.api.guards.BearerToken",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["cqa_site.api.guards.MayEnter"],
    "DEFAULT_THROTTLE_CLASSES": ["cqa_site.api.guards.Throttle"],
    "DEFAULT_THROTTLE_RATES": {"user": "600/minute"},
    "NUM_PROXIES": ALLAUTH_TRUSTED_PROXY_COUNT,
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "cqa_site.api.guards.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "cqa-site",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["cqa_site.api.guards.MayEnter"],
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {"Label": "cqa_plugin.models.Label", "PostKind": "cqa_site.forum.models.Kind"},
}

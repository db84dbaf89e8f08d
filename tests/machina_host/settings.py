"""Somebody else's project: machina under a prefix, with naive datetimes and a user model of its own."""

import atexit
import os
import shutil
import tempfile

from machina import MACHINA_MAIN_STATIC_DIR, MACHINA_MAIN_TEMPLATE_DIR

import cqa_machina

FOLDER = tempfile.mkdtemp(prefix="cqa-test-")
atexit.register(shutil.rmtree, FOLDER, ignore_errors=True)
os.environ |= {"CELERY_BROKER_URL": "memory://localhost", "DJANGO_ALLOW_ASYNC_UNSAFE": "1", "OMP_NUM_THREADS": "1"}

SECRET_KEY = "for tests"
USE_TZ, TIME_ZONE = False, "Asia/Shanghai"
AUTH_USER_MODEL = "machina_host.Person"
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
ROOT_URLCONF = "tests.machina_host.urls"
STATIC_URL, MEDIA_URL, STATICFILES_DIRS = "/static/", "/media/", [MACHINA_MAIN_STATIC_DIR]
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": ":memory:",
        "TEST": {"NAME": f"{FOLDER}/db"},
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30},
    }
}
CACHES = dict.fromkeys(["default", "machina_attachments"], {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"})  # noqa: RUF024
HAYSTACK_CONNECTIONS = {"default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}}
MACHINA_PARTS = """forum forum_conversation forum_conversation.forum_attachments forum_conversation.forum_polls
forum_feeds forum_moderation forum_search forum_tracking forum_member forum_permission"""
INSTALLED_APPS = [
    *(f"django.contrib.{name}" for name in ("auth", "contenttypes", "sessions", "messages", "staticfiles")),
    *("tests.machina_host", "mptt", "haystack", "widget_tweaks", "machina"),
    *(f"machina.apps.{name}" for name in MACHINA_PARTS.split()),
    *("cqa_machina", "ranking", "experts", "cqa_plugin", "django_htmx"),
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "machina.apps.forum_permission.middleware.ForumPermissionMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [cqa_machina.TEMPLATE_DIR, MACHINA_MAIN_TEMPLATE_DIR],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "machina.core.context_processors.metadata",
            ]
        },
    }
]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
    "cqa_models": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
}
MACHINA_TOPIC_POSTS_NUMBER_PER_PAGE = 3
CQA_HOST = "cqa_machina.host.MachinaHost"
CQA_ORIGIN = "https://forum.example"

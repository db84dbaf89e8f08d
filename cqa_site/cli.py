"""`manage.py`, and the `cqa` command."""

import os
import sys

from django.core.management import execute_from_command_line

from cqa_site.data_folder import data_folder

REAL_SERVICES = (
    "DATABASE_URL",
    "CELERY_BROKER_URL",
    "CACHE_URL",
    "EMAIL_URL",
    "CQA_S3_",
    "CQA_OIDC_",
    "CQA_SECRET_KEY",
)


def main() -> None:
    if sys.argv[1:2] == ["serve"] and "--demo" in sys.argv:
        _become_the_demo()
    execute_from_command_line(sys.argv)


def _become_the_demo() -> None:
    """Before the settings are read, so that the demo can touch nothing of a real site."""
    os.environ.update(CQA_DATA_DIR=str(data_folder() / "demo"), CQA_DEMO="1")
    for name in [name for name in os.environ if name.startswith(REAL_SERVICES)]:
        del os.environ[name]

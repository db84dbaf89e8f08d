"""The site's own settings, cut off from whatever real services the environment names."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith(("CQA_", "CELERY_", "EMAIL_", "CACHE_", "DATABASE_"))]:
    del os.environ[name]
os.environ |= {
    "CQA_DATA_DIR": tempfile.mkdtemp(prefix="cqa-test-"),
    "CQA_URL": "http://testserver",
    "CQA_DEVICE": "cpu",
    "CELERY_BROKER_URL": "memory://localhost",
    "CACHE_URL": "locmemcache://",
    "EMAIL_URL": "memorymail://",
    "CQA_OIDC_URL": "https://sso.invalid",
    "CQA_OIDC_CLIENT_ID": "site",
    "CQA_OIDC_SECRET": "secret",
    "DATABASE_URL": os.environ["TEST_POSTGRES_URL"] if os.environ.get("TEST_ON") == "postgres" else "",
    "OMP_NUM_THREADS": "1",  # the models are tiny
}
atexit.register(shutil.rmtree, os.environ["CQA_DATA_DIR"], ignore_errors=True)

from cqa_site.settings import *  # noqa: E402, F403
from cqa_site.settings import DATA_DIR, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}  # threads need a real file

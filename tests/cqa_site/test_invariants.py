import re
import shutil
import subprocess
import sys

import pytest

from benchmarks.processes import ROOT
from cqa_site.celery import app
from tests.support import command

pytestmark = pytest.mark.once


def test_no_migration_is_missing(db):
    assert "No changes" in command("makemigrations", "--check", "--dry-run")


def test_the_openapi_schema_is_valid_and_has_a_page(visitor):
    assert "/api/v1/questions/{id}/replies/" in command("spectacular", "--validate", "--fail-on-warn")
    assert "results[].label_source" in visitor.reads("/api/")


def test_a_web_process_loads_no_model_library():
    script = (
        "import sys, cqa_site.wsgi, cqa_site.urls, cqa_plugin.tasks, cqa_site.exchange.tasks; "
        "print(sorted({'torch', 'transformers', 'gensim'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_every_text_is_translated_into_chinese(visitor, tmp_path):
    if not shutil.which("msgfmt"):
        pytest.skip("needs gettext")
    catalogue = "cqa_plugin/locale/zh_Hans/LC_MESSAGES/django.mo"
    for name in ("cqa_machina", "cqa_plugin", "cqa_site", "experts", "ranking", "templates", "scripts"):
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / ".venv").symlink_to(sys.prefix)
    report = subprocess.run([tmp_path / "scripts/translate"], capture_output=True, text=True, check=True).stderr
    assert re.fullmatch(r"\d+ translated messages\.\n", report), "Run scripts/translate, and fill in what is new."
    assert (tmp_path / catalogue).read_bytes() == (ROOT / catalogue).read_bytes()
    visitor.post("/language/setlang/", {"language": "zh-hans"})
    assert "这里还没有问题" in visitor.reads("/")


def test_every_scheduled_task_exists(settings):
    app.loader.import_default_modules()
    assert {entry["task"] for entry in settings.CELERY_BEAT_SCHEDULE.values()} <= app.tasks.keys()

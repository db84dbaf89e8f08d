import subprocess
import sys

import pytest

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

import os
import signal
import subprocess
import sys
from urllib.request import urlopen

import pytest

from tests.running.site import ROOT, eventually, is_listening
from tests.support import GOOD

pytestmark = pytest.mark.once


def group_is_gone(process):
    try:
        os.killpg(process.pid, 0)
    except ProcessLookupError:
        return True
    return False


def test_the_embedded_default_labels_a_reply_and_ctrl_c_stops_everything(site):
    site.create_admin()
    process = site.serve()
    assert "one-time link" not in site.log.read_text()
    assert site.label_of(GOOD) == "good"
    assert (site.folder / "data/secret-key").stat().st_mode & 0o077 == 0
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait(60) == 0
    eventually(lambda: group_is_gone(process), 10)
    assert not is_listening(site.port)
    assert "Traceback" not in site.log.read_text()


def test_the_demo_keeps_to_a_folder_of_its_own(site):
    site.environment["DATABASE_URL"] = f"sqlite:///{site.folder}/real.sqlite3"
    site.serve("--demo")
    with urlopen(site.url) as page:
        assert b"written by a language model" in page.read()
    assert [path.name for path in (site.folder / "data").iterdir()] == ["demo"]
    assert not (site.folder / "real.sqlite3").exists()


@pytest.mark.parametrize("command", ["cqa_site serve", "celery --app cqa_site worker"])
def test_told_to_use_a_gpu_nothing_starts_without_one(site, command):
    environment = site.environment | {"CQA_DEVICE": "cuda", "CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run(
        [sys.executable, "-m", *command.split()], env=environment, cwd=ROOT, capture_output=True, timeout=120
    )
    assert (done.returncode, b"torch sees no GPU" in done.stderr) == (1, True)

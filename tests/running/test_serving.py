import os
import signal
import subprocess
import sys
from dataclasses import replace
from urllib.error import HTTPError
from urllib.request import urlopen

import psutil
import pytest

from benchmarks.processes import ROOT, eventually, is_listening
from ml import toy
from ml.formats import threads as threads_format
from tests.support import GOOD, TITLE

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


def test_sign_on_can_be_the_only_way_in(site):
    provider = {"CQA_OIDC_URL": "https://sso.invalid", "CQA_OIDC_CLIENT_ID": "a", "CQA_OIDC_SECRET": "b"}
    site.environment |= provider | {"CQA_OIDC_ONLY": "1", "CQA_OIDC_NAME": "Corp"}
    site.serve()
    with urlopen(f"{site.url}/accounts/login/") as page:
        html = page.read()
    assert (b"Corp" in html, b'type="password"' in html) == (True, False)
    with pytest.raises(HTTPError, match="404"):
        urlopen(f"{site.url}/accounts/signup/")


def test_the_train_worker_gives_back_its_memory_and_still_takes_the_next_job(site):
    site.create_admin()
    serve = psutil.Process(site.serve().pid)
    for name in ("first", "second"):
        [worker] = eventually(
            lambda: [each for each in serve.children() if "train@%h" in (each.as_dict(["cmdline"])["cmdline"] or ())]
        )
        threads_format.write(
            [replace(toy.forum(1)[0], id=name, title=f"{TITLE} {name}")], site.folder / f"{name}.jsonl"
        )
        site.manage("import_forum", site.folder / f"{name}.jsonl")
        worker.wait(120)
        question = max(site.api("questions")["results"], key=lambda each: each["id"])
        replies = site.api(f"questions/{question['id']}/replies")["results"]
        assert {bool(reply["probabilities"]) for reply in replies} == {True}
    assert "stopped" not in site.log.read_text()

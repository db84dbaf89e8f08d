import json
import re
import shlex
import subprocess
import sys
import zipfile
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pytest
import yaml

from benchmarks.processes import ROOT, eventually, is_listening
from ml import toy
from ml.formats import threads as threads_format
from tests.support import GOOD, PASSWORD

pytestmark = pytest.mark.once


def web(site, **environment):
    process = site.python(
        "gunicorn", "--bind", f"127.0.0.1:{site.port}", "--no-control-socket", "cqa_site.wsgi", **environment
    )
    eventually(lambda: is_listening(site.port))
    return process


def filled(site):
    threads_format.write(toy.forum(80), site.folder / "old.jsonl")
    site.create_admin()
    site.manage("import_forum", site.folder / "old.jsonl")


def test_the_compose_files_commands_make_a_site(production):
    site, services = production, yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]
    site.environment["PATH"] = f"{Path(sys.executable).parent}:{site.environment['PATH']}"
    site.environment["CACHE_URL"] = site.environment["CELERY_BROKER_URL"][:-1] + "1"

    def here(command):
        words = [re.sub(r"(0\.0\.0\.0|127\.0\.0\.1):8000", f"127.0.0.1:{site.port}", word) for word in command]
        return ["python", "-m", "cqa_site", *words[1:]] if words[0] == "cqa" else words

    assert site.start(*here(shlex.split(services.pop("migrate")["command"]))).wait() == 0
    ours = [service for service in services.values() if "command" in service]
    for service in ours:
        site.start(*here(shlex.split(service["command"])))
    site.create_admin()
    eventually(lambda: is_listening(site.port))
    assert site.label_of(GOOD) == "good"
    assert [site.start(*here(service["healthcheck"]["test"][1:])).wait() for service in ours] == [0] * 5
    headers = {"Authorization": f"Bearer {site.token}", "Accept": "text/plain;version=0.0.4"}
    with urlopen(Request(f"{site.url}/metrics", headers=headers)) as response:
        assert b'cqa_time_to_label_seconds_count{kind="ranking"} 1.0' in response.read()


def test_behind_a_tls_proxy_and_under_a_sub_path(site):
    site.environment["CQA_URL"] = "https://example.org/help"
    assert "no issues" in site.manage("check", "--deploy", "--fail-level", "WARNING")
    filled(site)
    web(site)
    cookies = {}

    def through_the_proxy(address, form=None):
        headers = {"Host": "example.org", "X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.1"}
        headers |= {"Cookie": "; ".join(cookies.values()), "Origin": "https://example.org"}
        headers |= {"Content-Type": "application/x-www-form-urlencoded"}
        assert address.startswith("/help/")
        connection = HTTPConnection("127.0.0.1", site.port)
        connection.request("POST" if form else "GET", address.removeprefix("/help"), form and urlencode(form), headers)
        response = connection.getresponse()
        cookies.update({each.split("=")[0]: each.split(";")[0] for each in response.headers.get_all("Set-Cookie", ())})
        return response, response.read().decode()

    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', through_the_proxy("/help/accounts/login/")[1])[1]
    response, _ = through_the_proxy(
        "/help/accounts/login/", {"login": "root", "password": PASSWORD, "csrfmiddlewaretoken": token}
    )
    assert response.headers["Location"] == "/help/"
    assert any(re.match("sessionid.*Secure", each) for each in response.headers.get_all("Set-Cookie"))
    page = through_the_proxy(through_the_proxy("/help/q/3/")[0].headers["Location"])[1]
    for address in set(re.findall(r'(?:href|src)="(/[^"]*)"', page)):
        assert through_the_proxy(address)[0].status in (200, 302), address
    question = json.loads(through_the_proxy("/help/api/v1/questions/")[1])
    assert question["next"].startswith("https://example.org/help/api/")
    assert question["results"][0]["url"] in through_the_proxy("/help/sitemap-questions.xml")[1]


def test_a_backup_of_a_running_site_restores_whole(site):
    filled(site)
    site.manage("shell", "-c", "from cqa_plugin.models import TrainingRun; TrainingRun.objects.all().delete()")
    site.manage("train_experts", "--promote", "--set", "epochs=1")
    server = web(site)
    site.api("questions", title="The last thing posted")
    site.manage("backup", site.folder / "site.zip")
    site.kill(server)
    old, new = site.folder / "data", site.folder / "new"
    site.manage("restore", site.folder / "site.zip", CQA_DATA_DIR=str(new))
    with pytest.raises(RuntimeError, match="There is a site"):
        site.manage("restore", site.folder / "site.zip")
    web(site, CQA_DATA_DIR=str(new))
    assert site.api("questions")["results"][0]["title"] == "The last thing posted"
    for file in [old / "secret-key", *old.glob("models/experts/*/*")]:
        assert (new / file.relative_to(old)).read_bytes() == file.read_bytes()


def test_moving_from_sqlite_to_postgres(new_postgres, site):
    filled(site)
    site.manage("export_forum", site.folder / "before.jsonl")
    site.manage(
        "dumpdata",
        "--format=jsonl",
        "--exclude=contenttypes",
        "--exclude=auth",
        "--exclude=cqa_search",
        "-o",
        site.folder / "all.jsonl",
    )
    site.environment["DATABASE_URL"] = new_postgres
    for step in (
        ["migrate"],
        ["loaddata", site.folder / "all.jsonl"],
        ["reindex"],
        ["export_forum", site.folder / "after.jsonl"],
    ):
        site.manage(*step)
    assert (site.folder / "after.jsonl").read_text() == (site.folder / "before.jsonl").read_text()
    web(site)
    assert site.api("questions", title="New")["id"] == 81
    with urlopen(f"{site.url}/search?q=firmware") as page:
        assert b"<mark>firmware</mark>" in page.read()


def test_the_wheel_serves_the_demo_outside_the_checkout(site, monkeypatch):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", site.folder], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(site.folder.glob("*.whl"))) as wheel:
        wheel.extractall(site.folder / "installed")
        assert {"ml/starter/weights.safetensors", "cqa_machina/templates/cqa_machina/topic.html"} <= set(
            wheel.namelist()
        )
    monkeypatch.setattr("benchmarks.processes.ROOT", site.folder)
    site.environment["PYTHONPATH"] = str(site.folder / "installed")
    site.serve("--demo")
    with urlopen(Request(site.url, headers={"Accept-Language": "zh-CN"})) as page:
        assert "提问" in page.read().decode()
    for file in ("site/site.css", "ranking/review.js", "cqa_plugin/plugin.css"):
        assert urlopen(f"{site.url}/static/{file}").status == 200

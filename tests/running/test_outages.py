import json
import resource
import sys
from urllib.error import HTTPError
from urllib.request import urlopen

import psutil
import pytest

from benchmarks import soak_audit
from benchmarks.processes import eventually, is_listening, sql
from tests.support import GOOD, work

pytestmark = pytest.mark.once


def refusal(request):
    with pytest.raises(HTTPError) as refused:
        request()
    assert (refused.value.code, refused.value.headers["Retry-After"]) == (503, "5")
    return refused.value.read().decode()


def test_a_full_disk_is_named_and_the_site_goes_on_once_there_is_room(site):
    site.create_admin()
    serve = psutil.Process(site.serve().pid)
    assert site.label_of(GOOD) == "good"
    for process in serve.children(recursive=True):  # to a process, this limit is as a full disk
        process.rlimit(resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    assert "disk is full" in json.loads(refusal(lambda: site.api("questions", title="No room")))["detail"]
    for process in serve.children(recursive=True):
        process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    assert site.label_of(GOOD) == "good"
    assert len(site.api("questions")["results"]) == 2


def test_a_database_that_is_down_is_named_and_the_site_goes_on_once_it_is_back(production, postgres_url):
    site, name = production, production.sql("SELECT current_database()")
    site.create_admin()
    processes = [site.web(), site.worker("score,default")]
    eventually(lambda: is_listening(site.port))
    assert site.label_of(GOOD) == "good"
    sql(postgres_url, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    sql(postgres_url, f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'")
    assert "database is not available" in refusal(lambda: urlopen(site.url))
    assert "database is not available" in refusal(lambda: site.api("questions", title="Nobody there"))
    sql(postgres_url, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert site.label_of(GOOD) == "good"
    assert [process.poll() for process in processes] == [None, None]


@pytest.mark.parametrize("is_embedded", [True, False])
def test_a_short_soak_loses_nothing(request, site, toy_model, is_embedded):
    options = ["--starter", toy_model, "--clients", 6, "--writes", 150, "--kills", 4]
    if not is_embedded:
        request.getfixturevalue("redis_server")
        options += ["--postgres", request.getfixturevalue("postgres_url")]
    assert json.loads(site.run(sys.executable, "-m", "benchmarks.soak", *options))["reply"] > 50


def test_the_soaks_audit_notices_what_is_missing_or_wrong(ana, bo):
    body = "Turn it off and on."
    reply = bo.reply(ana.ask(tags=["printer"]), body)["id"]
    assert soak_audit.problems({body: reply}, {}, {}) == ["It is not so that no reply is pending."]
    work()
    assert soak_audit.problems({body: reply}, {}, {}) == []
    assert len(soak_audit.problems({body: reply, "lost": reply + 1}, {("ana", reply): 1}, {reply: "good"})) == 8

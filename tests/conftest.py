import os
import shutil

import pytest
from django.core.cache import caches
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from ml import toy
from tests.support import CHINESE, Person, train_toy

hypothesis_settings.register_profile(
    "quick", max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("TEST_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped here: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _fresh_process(settings, tmp_path):
    from cqa_plugin.abilities import ABILITIES

    settings.CQA_WORK_DIR, settings.CQA_STARTER = tmp_path / "work", ""
    for cache in caches.all():
        cache.clear()
    for ability in ABILITIES.values():
        ability._engine = None


@pytest.fixture(scope="session")
def backbone(tmp_path_factory):
    return toy.make_backbone(tmp_path_factory.mktemp("backbone"), [toy.ENGLISH, CHINESE])


@pytest.fixture(scope="session")
def toy_model(backbone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "toy"
    train_toy("fused", backbone, toy.forum(100)).save(folder)
    return folder


@pytest.fixture
def starter(settings, toy_model):
    settings.CQA_STARTER = toy_model


@pytest.fixture
def ana(db):
    return Person("ana")


@pytest.fixture
def bo(db):
    return Person("bo")


@pytest.fixture
def cy(db):
    return Person("cy")


@pytest.fixture
def moderator(db):
    return Person("mod", is_moderator=True)


@pytest.fixture
def admin(db):
    return Person("root", is_superuser=True)


@pytest.fixture
def visitor(db):
    return Person(None)


@pytest.fixture
def postgres_url():
    return os.environ.get("TEST_POSTGRES_URL") or pytest.skip("needs Postgres: set TEST_POSTGRES_URL")


@pytest.fixture
def redis_server():
    return shutil.which("redis-server") or pytest.skip("needs redis-server on PATH")


@pytest.fixture
def new_page():
    """Each call gives another person's browser. A script error or a blocked resource fails the test."""
    from playwright.sync_api import expect, sync_playwright

    program = os.environ.get("TEST_CHROMIUM") or shutil.which("chromium") or pytest.skip("needs chromium on PATH")
    errors = []

    def opened(address, **options):
        page = browser.new_page(**options)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        page.goto(address)
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])
        expect.set_options(timeout=90_000)
        yield opened
    assert errors == []

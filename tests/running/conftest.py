from uuid import uuid4

import pytest

from benchmarks.processes import new_database, sql
from tests.running.site import Site


@pytest.fixture
def site(tmp_path, toy_model):
    with Site(tmp_path, toy_model) as running:
        yield running
    print(running.log.read_text())


@pytest.fixture
def new_postgres(postgres_url):
    name = f"site_{uuid4().hex}"
    yield new_database(postgres_url, name)
    sql(postgres_url, f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def production(redis_server, new_postgres, site):
    """The site, set to use Postgres and Redis."""
    site.environment["DATABASE_URL"] = new_postgres
    site.redis = site.start_redis()
    return site

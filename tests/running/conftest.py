from contextlib import closing
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg2
import pytest

from tests.running.site import Site


@pytest.fixture
def site(tmp_path, toy_model):
    running = Site(tmp_path, toy_model)
    yield running
    for process in running.processes:
        running.kill(process)
    print(running.log.read_text() if running.log.exists() else "")


@pytest.fixture
def new_postgres(postgres_url):
    name = f"site_{uuid4().hex}"
    with closing(psycopg2.connect(postgres_url)) as connection:
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE {name}")
        yield urlsplit(postgres_url)._replace(path=f"/{name}").geturl()
        connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def production(redis_server, new_postgres, site):
    """The site, set to use Postgres and Redis."""
    site.environment["DATABASE_URL"] = new_postgres
    site.redis = site.start_redis()
    return site

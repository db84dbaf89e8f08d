"""Processes on loopback, started by a benchmark or a test and ended with it."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import psycopg2

from cqa_site.cli import REAL_SERVICES

ROOT = Path(__file__).parent.parent
Result = TypeVar("Result")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def eventually(check: Callable[[], Result], seconds: float = 120, every: float = 0.1) -> Result:
    """The time is a bound on waiting, and no measure of speed."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            if result := check():
                return result
        time.sleep(every)
    raise TimeoutError(f"It did not happen within {seconds} s.")


def sql(database_url: str, statement: str) -> Any:
    """The first value of its first row, if it gives any."""
    with closing(psycopg2.connect(database_url)) as connection, connection.cursor() as cursor:
        connection.autocommit = True
        cursor.execute(statement)
        row = cursor.fetchone() if cursor.description else None
        return row[0] if row else None


def database_on(server_url: str, name: str) -> str:
    return urlsplit(server_url)._replace(path=f"/{name}").geturl()


def new_database(server_url: str, name: str) -> str:
    sql(server_url, f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
    sql(server_url, f"CREATE DATABASE {name}")
    return database_on(server_url, name)


class Processes:
    """They are cut off from whatever real services the environment names."""

    def __init__(self, folder: Path, **environment: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.log, self.port = folder, folder / "log", free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.processes: list[subprocess.Popen[bytes]] = []
        ours = (*REAL_SERVICES, "CQA_", "DJANGO_")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.environment |= environment
        self.log.write_text("")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self.processes:
            self.kill(process)

    def start(self, *command: object, **environment: str) -> subprocess.Popen[bytes]:
        with self.log.open("a") as log:
            options: dict[str, Any] = {"env": self.environment | environment, "stdout": log, "stderr": log}
            self.processes.append(subprocess.Popen([*map(str, command)], cwd=ROOT, start_new_session=True, **options))
        return self.processes[-1]

    def run(self, *command: object, **environment: str) -> str:
        options: dict[str, Any] = {"env": self.environment | environment, "capture_output": True, "text": True}
        done = subprocess.run([*map(str, command)], cwd=ROOT, check=False, **options)
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr}")
        return str(done.stdout)

    def kill(self, process: subprocess.Popen[bytes]) -> None:
        if process.returncode is None:  # once it has been waited for, its id may be another process's
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


class Site(Processes):
    token = ""

    def __init__(self, folder: Path, **environment: str) -> None:
        super().__init__(folder, CQA_DATA_DIR=str(folder / "data"), **environment)

    def python(self, module: str, *arguments: object, **environment: str) -> subprocess.Popen[bytes]:
        return self.start(sys.executable, "-m", module, *arguments, **environment)

    def manage(self, *arguments: object, **environment: str) -> str:
        return self.run(sys.executable, "manage.py", *arguments, **environment)

    def serve(self, *options: str) -> subprocess.Popen[bytes]:
        process = self.python("cqa_site", "serve", "--port", self.port, *options)
        eventually(lambda: "Serving at" in self.log.read_text() and is_listening(self.port))
        return process

    def web(self) -> subprocess.Popen[bytes]:
        from cqa_site.services import web_server

        return self.python(*web_server(self.port).arguments)

    def worker(self, queues: str) -> subprocess.Popen[bytes]:
        from cqa_site.services import worker_arguments

        return self.python(*worker_arguments(queues), OMP_NUM_THREADS="1")

    def start_redis(self) -> subprocess.Popen[bytes]:
        url = self.environment.setdefault("CELERY_BROKER_URL", f"redis://127.0.0.1:{free_port()}/0")
        port = urlsplit(url).port or 0
        process = self.start("redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", self.folder)
        eventually(lambda: is_listening(port))
        return process

    def sql(self, statement: str) -> Any:
        return sql(self.environment["DATABASE_URL"], statement)

    def create_admin(self, password: str = "") -> None:
        self.manage("migrate")
        name = ("--username=root", "--email=root@example.org")
        self.manage("createsuperuser", "--noinput", *name, DJANGO_SUPERUSER_PASSWORD=password or os.urandom(9).hex())
        self.token = self.manage("create_token", "root").strip()

    def printed_link(self, words: str) -> str:
        return str(re.findall(rf"{words}: (\S+)", self.log.read_text())[0])

    def api(self, address: str, method: str | None = None, token: str = "", **values: object) -> Any:
        headers = {"Authorization": f"Bearer {token or self.token}", "Content-Type": "application/json"}
        body = json.dumps(values).encode() if values else None
        with urlopen(Request(f"{self.url}/api/v1/{address}/", body, headers, method=method), timeout=60) as response:
            return json.loads(response.read() or "null")

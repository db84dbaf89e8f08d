"""Askbot as its installer sets it up, in an environment of its own. It is kept, since posting to it takes minutes."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from benchmarks.processes import ROOT, Processes, new_database, sql

VERSION = "0.13.0"
# It gets kept connections and room in its cache, as this site has.
TUNING = """
ALLOWED_HOSTS = ["127.0.0.1"]
DATABASES["default"]["CONN_MAX_AGE"] = 60
CACHES["default"]["OPTIONS"] = {"MAX_ENTRIES": 100_000}
"""


class Askbot(Processes):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, PYTHONPATH=str(folder / "project"), DJANGO_SETTINGS_MODULE="asksite.settings")
        self.programs = folder / "venv/bin"

    def set_up(self, postgres: str, threads: Path) -> dict[str, Any]:
        """Its threads' addresses, and a member's session."""
        found = self.folder / "found.json"
        if not found.exists():
            self._install(new_database(postgres, "bench_askbot"))
            with threads.open() as lines:
                command: list[str | Path] = [self.programs / "python", "-P", ROOT / "benchmarks/askbot_threads.py"]
                found.write_bytes(subprocess.check_output(command, stdin=lines, env=self.environment))
        return dict(json.loads(found.read_text().splitlines()[-1]))

    def web(self) -> subprocess.Popen[bytes]:
        options = f"--bind 127.0.0.1:{self.port} --workers 2 --no-control-socket --chdir {self.folder}"
        return self.start(self.programs / "gunicorn", *options.split(), "django.core.wsgi:get_wsgi_application()")

    def _install(self, database_url: str) -> None:
        database, project = urlsplit(database_url), self.folder / "project"
        self.run(sys.executable, "-m", "venv", self.programs.parent)
        self.run(self.programs / "pip", "install", f"askbot=={VERSION}", "gunicorn", "psycopg2-binary", "setuptools<80")
        options = (
            f"--noinput --force -r {project} --proj-name asksite -e postgresql -d {database.path[1:]} "
            f"-u {database.username} -p {database.password or 'none'} --db-host {database.hostname} "
            f"--db-port {database.port or 5432} --admin-name Admin --admin-email root@example.org "
            "--domain-name example.org -l en -t UTC"
        )
        self.run(self.programs / "askbot-setup", *options.split(), DJANGO_SETTINGS_MODULE="")
        with (project / "asksite/settings.py").open("a") as settings:
            settings.write(TUNING)
        for command in ("migrate", "collectstatic"):
            self.run(self.programs / "python", project / "manage.py", command, "--noinput")
        # Or two first visits at once give a member two profiles, and their pages then fail.
        sql(database_url, "CREATE UNIQUE INDEX ON askbot_localizeduserprofile (auth_user_id, language_code)")

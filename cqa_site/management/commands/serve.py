import os
import socket
from argparse import ArgumentParser
from http.client import HTTPConnection
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection

from cqa_plugin.tasks import has_wanted_device
from cqa_site import services
from cqa_site.accounts import links
from cqa_site.accounts.models import User
from cqa_site.data_folder import PROJECT
from cqa_site.services import LOOPBACK
from cqa_site.supervisor import Supervisor


class Command(BaseCommand):
    help = "Migrate, then run the web server, the workers and the scheduler until stopped."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.allow_abbrev = False  # cli.py looks for the very word --demo
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--demo", action="store_true", help="Serve a demo community from a data folder of its own.")

    def handle(self, port: int, **_: Any) -> None:
        self._check_port(port)
        if not has_wanted_device():
            raise CommandError("CQA_DEVICE is cuda, but torch sees no GPU.")
        self.check()
        call_command("migrate", verbosity=0, interactive=False)
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(PROJECT), os.environ.get("PYTHONPATH")]))
        os.environ["CELERY_SKIP_CHECKS"] = "1"  # they have just run, and would load every page's code into each worker
        is_default_url = "CQA_URL" not in os.environ
        url = os.environ.setdefault("CQA_URL", f"http://{LOOPBACK}:{port}")
        greeting = [f"Serving at {url}  (Ctrl-C stops it; data in {settings.DATA_DIR})"]
        greeting += self._ways_in(url if is_default_url else settings.CQA_ORIGIN)
        connection.close()
        with Supervisor() as supervisor:
            web = services.web_server(port)
            supervisor.start(web)
            while not _answers(port):
                if web.has_ended:
                    raise CommandError("The web server did not start.")
                if supervisor.stopping.wait(0.05):
                    return
            for service in services.workers():
                supervisor.start(service)
            self.stdout.write("\n".join(greeting))
            self.stdout.flush()
            supervisor.watch()

    def _check_port(self, port: int) -> None:
        try:
            socket.create_server((LOOPBACK, port)).close()
        except (OSError, OverflowError) as error:
            raise CommandError(f"Port {port} cannot be used: {error}. Choose another with --port.") from error

    def _ways_in(self, origin: str) -> list[str]:
        if settings.CQA_DEMO:
            from cqa_site.exchange import demo

            return [f"Sign in as {role}: {origin}{links.demo_path(user)}" for role, user in demo.set_up().items()]
        if User.objects.filter(is_superuser=True).exists():
            return []
        return [f"Create the admin with this one-time link: {origin}{links.setup_path()}"]


def _answers(port: int) -> bool:
    probe = HTTPConnection(LOOPBACK, port, timeout=30)
    try:
        probe.request("GET", "/healthz")
        return probe.getresponse().status == 200
    except OSError:
        return False
    finally:
        probe.close()

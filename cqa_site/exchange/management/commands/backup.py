from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from cqa_plugin import commands
from cqa_site.exchange import backups


class Command(commands.Command):
    help = "Write the whole site to a .zip. It may keep running meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("out", type=Path)

    def handle(self, out: Path, **_: Any) -> None:
        backups.back_up(out)
        self.stdout.write(f"Wrote {out}. It holds the secret key and password hashes, so keep it private.")

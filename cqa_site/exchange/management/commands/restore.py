from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from cqa_plugin import commands
from cqa_site.exchange import backups


class Command(commands.Command):
    help = "Unpack a backup into a data folder that holds no site yet."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path)

    def handle(self, path: Path, **_: Any) -> None:
        backups.restore(path)
        self.stdout.write("Restored.")

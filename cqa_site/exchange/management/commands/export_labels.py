from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from cqa_plugin import commands
from cqa_site.exchange import exporter
from ml.files import replacing


class Command(commands.Command):
    help = "Write every reply's confirmed and suggested label as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("out", type=Path)

    def handle(self, out: Path, **_: Any) -> None:
        self.ensure_database()
        with replacing(out) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
            self.stdout.write(f"Exported the labels of {exporter.write_labels(file):,} replies.")

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from cqa_plugin import commands
from cqa_site.exchange import exporter
from ml.formats import threads


class Command(commands.Command):
    help = "Write the site's public threads, with their confirmed labels, in the threads format."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("out", type=Path)

    def handle(self, out: Path, **_: Any) -> None:
        if not out.name.lower().endswith((".jsonl", ".jsonl.gz")):
            raise CommandError("The file's name must end in .jsonl or .jsonl.gz.")
        self.ensure_database()
        self.stdout.write(f"Exported {threads.write(exporter.threads(), out):,} threads.")

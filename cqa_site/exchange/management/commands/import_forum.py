import re
from argparse import ArgumentParser
from dataclasses import fields
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from cqa_plugin import commands
from cqa_site.exchange.importer import Options, import_forum


class Command(commands.Command):
    help = "Import a forum from a file or folder. Running it again adds only what is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--site-url", default="", help="The old forum's address, for credit and for moving links.")
        parser.add_argument("--source", default="", help="A name for the forum, to bring it in from several files.")
        parser.add_argument("--uploads", type=Path, metavar="DIR", help="A folder with the old forum's images.")
        parser.add_argument("--members", type=Path, metavar="CSV", help="Authors' ids and e-mail addresses.")
        skipping: dict[str, Any] = {"action": "append", "default": [], "dest": "skip_tags", "metavar": "PATTERN"}
        parser.add_argument("--skip-tag", **skipping, help="Leave out such tags, as in 'category-*'. May be repeated.")
        parser.add_argument("--dry-run", action="store_true", help="Report, and change nothing.")

    def handle(self, path: Path, **given: Any) -> None:
        options = Options(**{field.name: given[field.name] for field in fields(Options)})
        if options.site_url and not re.match(r"https?://[\w.:-]+(/|$)", options.site_url):
            raise CommandError("--site-url must be like https://forum.example.org")
        self.ensure_database()
        with self.progress_bar() as bar:
            task = bar.add_task("Importing", total=None)
            report = import_forum(path, options, lambda done, total: bar.update(task, completed=done, total=total))
        self.stdout.write("\n".join(report.lines()))

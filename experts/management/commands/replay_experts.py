from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from cqa_plugin import commands, conf
from ml.experts.config import FORMS, ExpertConfig
from ml.experts.events import to_events
from ml.formats import read_threads

LISTED = 50


class Command(commands.Command):
    help = "Train on a forum file's first four fifths, and write the members suggested for each later question."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--out", type=Path, required=True)
        parser.add_argument("--form", choices=FORMS, default="default")
        commands.add_settings_argument(parser)

    def handle(self, **options: Any) -> None:
        config = ExpertConfig.of(options["form"], **dict(options["set"]))
        events = to_events(read_threads(options["path"]))

        from ml.devices import choose_device
        from ml.experts.replay import replay

        with self.listening("Replaying") as listen:
            lines = (
                {"thread": asked.thread, "members": [member for member, _ in ranked[:LISTED]]}
                for asked, ranked in replay(events, config, choose_device(conf.device()), listen)
            )
            self.write_lines(lines, options["out"], options["path"])

from argparse import ArgumentParser
from typing import Any

from cqa_plugin import commands
from experts.models import KIND
from ml.experts.config import FORMS, ExpertConfig


class Command(commands.TrainingCommand):
    help = "Train MDSIUR on the site's answer history. It becomes the active model if it is better."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--form", choices=FORMS, default="default")

    def handle(self, **options: Any) -> None:
        settings = dict(options["set"])
        ExpertConfig.of(options["form"], **settings)  # refuse a wrong setting before any work
        self.train(KIND, {"form": options["form"], "settings": settings}, promote=options["promote"])

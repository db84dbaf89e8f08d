import shutil
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from cqa_plugin import commands, versions
from ml.labels.config import LabelConfig
from ranking.models import KIND


class Command(commands.TrainingCommand):
    help = "Train a label model on the site's labels, or on files. It becomes the active one if it is better."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        files: dict[str, Any] = {"nargs": "+", "action": "extend", "type": Path, "default": [], "metavar": "PATH"}
        parser.add_argument("--model", choices=["fused", "tbert", "hnnma"], help="Start afresh with this kind.")
        parser.add_argument("--data", **files, help="Start afresh, and train on these forums, not on the site.")
        parser.add_argument("--dev", **files, help="Stop and tune on these. Default: a tenth of --data.")
        parser.add_argument("--checkpoint", type=Path, help="Keep the checkpoint in this file, and resume from it.")
        parser.add_argument("--out", type=Path, help="Also copy the model to this new folder.")

    def handle(self, **options: Any) -> None:
        settings, out = dict(options["set"]), options["out"]
        LabelConfig.of(options["model"] or "fused", **settings)  # refuse a wrong setting before any work
        if out and out.exists():
            raise CommandError(f"{out} exists already.")
        if options["dev"] and not options["data"]:
            raise CommandError("--dev goes with --data.")
        run_options = {
            "model": options["model"] or "fused",
            "afresh": bool(options["model"] or options["data"] or "backbone" in settings),
            "settings": settings,
            "data": [str(path) for path in options["data"]],
            "dev": [str(path) for path in options["dev"]],
            "checkpoint": str(options["checkpoint"] or ""),
        }
        run = self.train(KIND, run_options, promote=options["promote"])
        if out and run.version:
            shutil.copytree(versions.fetch(run.version), out)

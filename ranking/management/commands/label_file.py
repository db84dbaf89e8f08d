from argparse import ArgumentParser
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management import CommandError

from cqa_plugin import commands
from ml.formats import read_threads
from ml.records import Thread

if TYPE_CHECKING:
    from ml.labels.labeller import Labeller


class Command(commands.Command):
    help = "Label every reply in a forum file, and write one JSON object per reply."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--out", type=Path, required=True)
        parser.add_argument("--model", type=Path, help="A model's folder. Default: the site's active model.")

    def handle(self, **options: Any) -> None:
        threads = list(read_threads(options["path"]))
        self.write_lines(self._lines(threads, options["model"]), options["out"], options["path"])
        self.stdout.write(f"Labelled {sum(len(thread.replies) for thread in threads):,} replies.")

    def _labeller(self, folder: Path | None) -> "Labeller":
        from ml.labels.labeller import Labeller
        from ranking.serving import active_labeller, this_machine

        if folder:
            return Labeller.load(folder, this_machine())
        self.ensure_database()
        if model := active_labeller(this_machine()).get().model:
            return model
        raise CommandError("The starter is turned off and no model has been promoted. Name one with --model.")

    def _lines(self, threads: list[Thread], folder: Path | None) -> Iterator[dict[str, Any]]:
        model = self._labeller(folder)
        with self.progress_bar() as bar:
            task = bar.add_task("Labelling", total=sum(len(thread.replies) for thread in threads))
            labelled = model.label(threads, store=_Counting(lambda encoded: bar.advance(task, encoded)))
        for thread, predictions in zip(threads, labelled, strict=True):
            for reply, prediction in zip(thread.replies, predictions, strict=True):
                yield {"thread": thread.id, "reply": reply.id, **prediction._asdict()}


@dataclass
class _Counting:
    """A store that keeps no vectors, and only tells how many were made."""

    tell: Callable[[int], None]

    def get(self, digests: Collection[str]) -> Mapping[str, bytes]:
        return {}

    def put(self, vectors: Mapping[str, bytes]) -> None:
        self.tell(len(vectors))

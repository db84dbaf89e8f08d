"""What the management commands share."""

import json
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pydantic
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from rich.console import Console
from rich.progress import Progress as ProgressBar

from cqa_plugin import runs, trainer, versions
from cqa_plugin.models import RunStatus, TrainingRun
from cqa_plugin.wording import VERDICTS
from ml.errors import Refusal
from ml.files import replacing
from ml.progress import Listener, Progress


class Command(BaseCommand):
    """Ends with a plain message, not a traceback, when the cause is the person's to mend."""

    requires_system_checks = ()  # they load every page's code, which these commands never use

    def execute(self, *arguments: Any, **options: Any) -> str | None:
        try:
            return super().execute(*arguments, **options)
        except (Refusal, OSError) as error:
            raise CommandError(str(error)) from error
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        except pydantic.ValidationError as error:
            raise CommandError(
                "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            ) from error

    def ensure_database(self) -> None:
        """Set up a new database. An existing one is migrated only when its operator says so."""
        executor = MigrationExecutor(connection)
        if not executor.loader.applied_migrations:
            call_command("migrate", verbosity=0, interactive=False)
        elif executor.migration_plan(executor.loader.graph.leaf_nodes()):
            raise CommandError("The database is from an older release. Run `migrate` first.")

    def progress_bar(self) -> ProgressBar:
        return ProgressBar(console=Console(stderr=True, markup=False, highlight=False), redirect_stdout=False)

    @contextmanager
    def listening(self, title: str) -> Iterator[Listener]:
        with self.progress_bar() as bar:
            task = bar.add_task(title, total=1)

            def listen(progress: Progress) -> None:
                if progress.message:
                    bar.console.print(progress.message)
                bar.update(task, completed=progress.done)

            yield listen
            bar.update(task, completed=1)

    def write_lines(self, lines: Iterable[dict[str, Any]], out: Path, source: Path) -> None:
        if out.resolve() == source.resolve():
            raise CommandError("--out names the input file, which would be lost.")
        with replacing(out) as draft, draft.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(line) + "\n" for line in lines)


class TrainingCommand(Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--promote", action="store_true", help="Make it the active model even if it is not better.")
        add_settings_argument(parser)

    def train(self, kind: str, options: dict[str, Any], *, promote: bool) -> TrainingRun:
        """Do in this process what the Retrain button asks of a worker."""
        self.ensure_database()
        runs.recover()
        run = runs.create(kind, options | {"command": True}, status=RunStatus.RUNNING)
        try:
            with self.listening("Training") as listen:
                trainer.execute(run, listen)
        except KeyboardInterrupt:
            TrainingRun.objects.filter(pk=run.pk).update(status=RunStatus.CANCELLED)
            raise
        if not run.version or not run.comparison:
            raise CommandError(run.error or "The run was cancelled.")
        for name, (rival, new) in run.comparison["figures"].items():
            self.stdout.write(f"{name}: {rival:.4f} before, {new:.4f} now")
        self.stdout.write(f"Saved {run.version} in {versions.fetch(run.version)}")
        if promote and run.comparison["verdict"] != "better":
            versions.activate(run.version)
            self.stdout.write("Promoted, as asked.")
        else:
            self.stdout.write(str(VERDICTS[run.comparison["verdict"]]))
        return run


def add_settings_argument(parser: ArgumentParser) -> None:
    help_text = "Change a field of the model's configuration, such as epochs=3. May be repeated."
    parser.add_argument("--set", action="append", type=_setting, default=[], metavar="NAME=VALUE", help=help_text)


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"'{text}' is not NAME=VALUE")
    return name, json.loads(value) if value.startswith("[") else value

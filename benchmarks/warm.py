"""`label_file` with its model loaded already, as a worker's is. Run by itself, it prints the replies a second."""

import os
import sys
import tempfile
import time
from io import StringIO
from pathlib import Path
from unittest.mock import patch

import django
from django.core.management import call_command

from ml import toy
from ml.devices import choose_device
from ml.labels.labeller import Labeller, Machine
from ml.manifest import STARTER


def label_file_per_second(forum: Path) -> float:
    os.environ.update(DJANGO_SETTINGS_MODULE="cqa_site.settings", CQA_DEVICE="cpu")
    django.setup()
    model = Labeller.load(STARTER, Machine(choose_device("cpu")))
    model.label(toy.forum(5))
    with tempfile.TemporaryDirectory() as folder, patch.object(Labeller, "load", return_value=model):
        out, started = Path(folder) / "labels.jsonl", time.perf_counter()
        call_command("label_file", forum, out=out, model=STARTER, stdout=StringIO())
        return len(out.read_text().splitlines()) / (time.perf_counter() - started)


if __name__ == "__main__":
    print(label_file_per_second(Path(sys.argv[1])))

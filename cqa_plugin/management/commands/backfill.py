from itertools import chain
from typing import Any

from cqa_plugin import commands, runs
from cqa_plugin.abilities import ABILITIES
from cqa_plugin.changes import threads_changed
from cqa_plugin.host import get_host
from cqa_plugin.models import KnownThread, ModelVersion, Priority

BATCH = 200


class Command(commands.Command):
    help = "Bring the answer history up to date with the forum, and queue scoring for whatever had changed unseen."

    def handle(self, **_: Any) -> None:
        known = KnownThread.objects.filter(is_gone=False).values_list("id", flat=True)
        ids = list(dict.fromkeys(chain(get_host().thread_ids(), known)))
        with self.progress_bar() as bar:
            for start in bar.track(range(0, len(ids), BATCH), description="Reading threads"):
                threads_changed(ids[start : start + BATCH], Priority.BULK)
        if "experts" in ABILITIES and not ModelVersion.objects.promoted("experts").exists():
            runs.retrain_if_possible("experts")
        self.stdout.write(f"Checked {len(ids):,} threads. The workers score those that need it.")

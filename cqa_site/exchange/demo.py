"""A small made-up community, brought in the way any forum is."""

import tempfile
import tomllib
from datetime import timedelta
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from cqa_plugin.models import Mark, Priority
from cqa_site.accounts.models import User
from cqa_site.community.models import Community
from cqa_site.exchange.importer import Options, import_forum
from cqa_site.exchange.models import Source
from ml.formats import threads
from ml.records import Reply, Thread

CONTENT = Path(__file__).with_suffix(".toml")
CAST = {"a member": "wren", "a moderator": "heron", "an admin": "otter"}


def set_up() -> dict[str, User]:
    if not Community.objects.exists():
        _populate()
    users = User.objects.in_bulk(CAST.values(), field_name="username")
    return {role: users[name] for role, name in CAST.items() if name in users}


@transaction.atomic
def _populate() -> None:
    written = tomllib.loads(CONTENT.read_text(encoding="utf-8"))
    Community.objects.create(pk=1, name=written["name"], tagline=written["tagline"])
    records = []
    for number, fields in enumerate(written["thread"]):
        asked_at = timezone.now() - timedelta(hours=fields.pop("hours_ago"))
        replies = [
            Reply(id=f"{number}.{place}", created_at=asked_at + timedelta(minutes=17 * place), **reply)
            for place, reply in enumerate(fields.pop("replies", []), 1)
        ]
        records.append(Thread(id=str(number), created_at=asked_at, replies=replies, **fields))
    with tempfile.TemporaryDirectory() as folder:
        threads.write(records, Path(folder) / "demo.jsonl")
        import_forum(Path(folder) / "demo.jsonl", Options(), lambda *_: None)
    Source.objects.all().delete()
    Mark.objects.update(priority=Priority.LIVE)  # so few that the first page view should find them labelled
    User.objects.update(is_imported=False, is_vouched_for=True)
    User.objects.filter(username=CAST["a moderator"]).update(is_moderator=True)
    User.objects.filter(username=CAST["an admin"]).update(is_superuser=True, is_staff=True)

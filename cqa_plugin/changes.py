"""How a host says that threads changed."""

from collections.abc import Collection

from django.db import transaction

from cqa_plugin import history, jobs
from cqa_plugin.abilities import ABILITIES
from cqa_plugin.host import get_host
from cqa_plugin.models import KnownThread, Priority


@transaction.atomic
def threads_changed(thread_ids: Collection[str], priority: Priority = Priority.LIVE) -> None:
    """Call after any write to these threads, in its transaction where possible. A needless call does no harm."""
    KnownThread.objects.bulk_create([KnownThread(id=each) for each in sorted(thread_ids)], ignore_conflicts=True)
    known = KnownThread.objects.filter(id__in=thread_ids).locked()  # before loading, to see a rival write's result
    changes = history.record(known, {thread.id: thread for thread in get_host().load_threads(thread_ids)})
    for ability in ABILITIES.values():
        wanted = set(ability.threads_changed(changes))
        jobs.mark(ability.kind, [each for each in known if each.id in wanted], priority)


def member_left(member_id: str) -> None:
    """Call when an account is deleted, after `threads_changed` for the threads it had posted in."""
    for ability in ABILITIES.values():
        ability.forget_member(member_id)

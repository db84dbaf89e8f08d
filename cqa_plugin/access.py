"""Who may do what, in the host's terms."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404
from django.utils.translation import gettext as _

from cqa_plugin.host import Viewer, get_host
from cqa_plugin.models import KnownThread


class Conflict(ValidationError):
    """Somebody else got there first."""


def require_admin(user: Viewer) -> None:
    if not get_host().is_admin(user):
        raise PermissionDenied(_("Only an admin can do that."))


def moderates(user: Viewer, thread: KnownThread) -> bool:
    return thread.scope in get_host().moderated_scopes(user)


def get_thread(user: Viewer, thread_id: str, *, lock: bool = False) -> KnownThread:
    """A hidden thread looks the same as one that does not exist."""
    found = KnownThread.objects.visible_to(user).filter(id=thread_id)
    for thread in found.locked() if lock else found:
        return thread
    raise Http404

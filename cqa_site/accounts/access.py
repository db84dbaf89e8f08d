"""Who may write, and who may moderate."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils import formats, timezone
from django.utils.translation import gettext as _

from cqa_plugin.host import Viewer
from cqa_site.accounts.models import User


def signed_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied(_("Sign in first."))
    return request.user


def moderates(viewer: Viewer) -> bool:
    return bool(viewer.is_authenticated and viewer.moderates)


def require_writer(user: User) -> None:
    if user.suspended_until and user.is_suspended:
        until = formats.date_format(timezone.localtime(user.suspended_until), "DATETIME_FORMAT")
        message = _("Your account is suspended until %(until)s. %(reason)s")
        raise PermissionDenied(message % {"until": until, "reason": user.suspension_reason})


def require_moderator(viewer: Viewer) -> None:
    if not moderates(viewer):
        raise PermissionDenied(_("Only a moderator can do that."))

"""What a request is told when it fails. Nothing here may need the database or the disk."""

import errno
import sys
from sqlite3 import Error as SqliteError

from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

RETRY_SECONDS = 5
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
SQLITE_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
POSTGRES_NO_ROOM = "53100"


def server_error(request: HttpRequest) -> HttpResponse:
    if passing := _passing_cause(sys.exception()):
        response = _told(request, passing, 503)
        response["Retry-After"] = RETRY_SECONDS
        return response
    return _told(request, _("The fault is ours, and is in the site's log. Go back and try again in a moment."), 500)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        return _told(request, _("That is more than one request can carry. Shorten it, or attach it as a file."), 413)
    if isinstance(exception, DisallowedHost):
        return _told(request, _("This site does not go by that host name. Its operator sets the name in CQA_URL."), 400)
    return _told(request, _("The request is malformed."), 400)


def _told(request: HttpRequest, cause: str, status: int) -> HttpResponse:
    if request.path_info.startswith("/api/v1/"):
        return JsonResponse({"detail": cause}, status=status)
    return HttpResponse(render_to_string("failure.html", {"cause": cause}), status=status)


def _passing_cause(error: BaseException | None) -> str:
    if error and _is_out_of_room(error.__cause__ or error):
        return _("The server's disk is full, so this could not be done. Try again once an admin has made room.")
    if isinstance(error, OperationalError | InterfaceError):
        return _("The database is not available just now. Try again in a moment.")
    return ""


def _is_out_of_room(error: BaseException) -> bool:
    if isinstance(error, SqliteError):
        return getattr(error, "sqlite_errorname", "") in SQLITE_NO_ROOM
    return getattr(error, "errno", None) in NO_ROOM or getattr(error, "pgcode", None) == POSTGRES_NO_ROOM

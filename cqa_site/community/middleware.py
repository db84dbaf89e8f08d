"""What every request must pass before it reaches a page."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.utils.translation import gettext as _

from cqa_site.community.context import community_of
from cqa_site.forum import uploads

MOST_MEGABYTES = uploads.MOST_MEGABYTES + 1  # of a request. Django would write any amount to a temporary file.


class FrontDoor:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return HttpResponseBadRequest("An address cannot hold a NUL character.", content_type="text/plain")
        if _size(request) > MOST_MEGABYTES << 20 and not request.user.is_superuser:  # an admin uploads whole forums
            return JsonResponse(
                {"detail": _("A file can be %(most)d MB at most.") % {"most": uploads.MOST_MEGABYTES}}, status=413
            )
        return self.get_response(request)

    def process_view(self, request: HttpRequest, view: Any, *_arguments: Any) -> HttpResponse | None:
        """On a members-only site, only views marked `login_not_required` are open.

        allauth marks its own that way, and so does the API, which has its own guard because of its tokens.
        """
        is_open = not getattr(view, "login_required", True) or view.__module__ == "django.views.i18n"
        if is_open or request.user.is_authenticated or not community_of(request).is_private:
            return None
        return redirect_to_login(request.get_full_path())


def _size(request: HttpRequest) -> int:
    length = request.headers.get("Content-Length", "")
    return int(length[:20]) if length.isdecimal() else 0

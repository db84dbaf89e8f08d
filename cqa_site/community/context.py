from typing import Any, cast

from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from cqa_site.community.models import Community


def community_of(request: HttpRequest) -> Community:
    """Read at most once in a request, and only if it is needed."""
    return cast(Community, vars(request).setdefault("community", SimpleLazyObject(Community.get)))


def community(request: HttpRequest) -> dict[str, Any]:
    settled = community_of(request)
    return {
        "community": settled,
        "may_read": lambda: request.user.is_authenticated or not settled.is_private,
        "origin": settings.CQA_ORIGIN,
        "is_demo": settings.CQA_DEMO,
        "sends_mail": settings.CQA_SENDS_MAIL,
    }

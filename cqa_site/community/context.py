from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from cqa_site.community.models import Community


def community(request: HttpRequest) -> dict[str, Any]:
    settled: Any = SimpleLazyObject(Community.get)
    return {
        "community": settled,
        "may_read": lambda: request.user.is_authenticated or not settled.is_private,
        "origin": settings.CQA_ORIGIN,
        "is_demo": settings.CQA_DEMO,
        "sends_mail": settings.CQA_SENDS_MAIL,
    }

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from cqa_site.community.models import Community


def community(_request: HttpRequest) -> dict[str, Any]:
    return {
        "community": SimpleLazyObject(Community.get),
        "origin": settings.CQA_ORIGIN,
        "is_demo": settings.CQA_DEMO,
        "sends_mail": settings.CQA_SENDS_MAIL,
    }

"""Who may call the API and how often, and how a refusal is answered."""

from typing import TYPE_CHECKING, Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions, permissions, throttling
from rest_framework.request import Request
from rest_framework.response import Response

from cqa_plugin.access import Conflict
from cqa_site.accounts import tokens
from cqa_site.accounts.models import User
from cqa_site.community.limits import TooFast
from cqa_site.community.models import Community

if TYPE_CHECKING:
    from rest_framework.views import APIView


class BearerToken(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = tokens.owner(key)
        if not user:
            raise exceptions.AuthenticationFailed(_("That token is wrong, or has been revoked."))
        return user, None


class BearerScheme(OpenApiAuthenticationExtension):
    target_class, name, priority = BearerToken, "token", 1

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class MayEnter(permissions.BasePermission):
    """Visitors may read a public site. Everything finer is for each read and write to say."""

    def has_permission(self, request: Request, view: "APIView") -> bool:
        if request.user.is_authenticated:
            return True
        is_open = request.method in permissions.SAFE_METHODS and not getattr(view, "for_members", False)
        return is_open and not Community.get().is_private


class Throttle(throttling.UserRateThrottle):
    def allow_request(self, request: Request, view: "APIView") -> bool:
        return request.user.is_superuser or super().allow_request(request, view)


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler  # which imports this module for its guards

    if isinstance(error, ValidationError):
        status = 409 if isinstance(error, Conflict) else 429 if isinstance(error, TooFast) else 400
        return Response({"detail": " ".join(error.messages)}, status)
    if isinstance(error, RecursionError):
        return Response({"detail": _("The JSON is nested too deeply.")}, 400)
    return exception_handler(error, context)

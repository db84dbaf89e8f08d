"""An endpoint is a plain function. Its shapes check what comes in, form what goes out, and make the schema."""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, path
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cqa_site.community.paging import Page, page_of

Handler = Callable[..., Response]
Shape = type[serializers.Serializer[Any]]
Refusal = inline_serializer("Refusal", {"detail": serializers.CharField(required=False)})


def endpoint(
    function: Callable[..., Any],
    summary: str,
    takes: Shape | None = None,
    gives: Shape | None = None,
    status: int = 200,
) -> Handler:
    """`function` is called with the member, the ids in the address, and the checked values by name."""

    def handle(_view: APIView, request: Request, **ids: Any) -> Response:
        result = function(request.user, *ids.values(), **_checked(takes, request.data))
        return Response(gives(result).data, status) if gives else Response(status=204)

    responses = {status if gives else 204: gives, "4XX": Refusal}
    return extend_schema(summary=summary, request=takes, responses=responses)(handle)


def paged(
    function: Callable[..., Any], summary: str, gives: Shape, takes: Shape | None = None, load: Any = list
) -> Handler:
    """`function` returns everything, lazily, and `load` makes objects of one page of it."""

    def handle(_view: APIView, request: Request, **ids: Any) -> Response:
        page: Page = page_of(request, function(request.user, *ids.values(), **_checked(takes, request.query_params)))
        following = request.build_absolute_uri(page.next) if page.next else None
        return Response({"results": gives(load(page.items), many=True).data, "next": following})

    shape = _page_shape(gives)
    parameters: list[Any] = [OpenApiParameter("page", {"type": "integer", "minimum": 1}), *([takes] if takes else [])]
    return extend_schema(summary=summary, parameters=parameters, responses={200: shape, "4XX": Refusal})(handle)


def route(address: str, name: str, *, for_members: bool = False, **handlers: Handler) -> URLPattern:
    named = {method: extend_schema(operation_id=f"{method}_{name}")(handler) for method, handler in handlers.items()}
    view: type[APIView] = type(name, (APIView,), {"for_members": for_members, **named})
    return path(address, login_not_required(view.as_view()), name=name)


@cache  # the schema wants one class per name
def _page_shape(item: Shape) -> Any:
    fields = {"results": item(many=True), "next": serializers.URLField(allow_null=True)}
    return inline_serializer(f"{item.__name__}Page", fields)


def _checked(shape: Shape | None, data: Any) -> dict[str, Any]:
    if not shape:
        return {}
    serializer = shape(data=data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)

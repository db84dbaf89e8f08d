"""The API's reference page, drawn from its schema."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from drf_spectacular.generators import SchemaGenerator


def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html", {"operations": _operations()})


@cache
def _operations() -> list[dict[str, Any]]:
    schema = SchemaGenerator().get_schema(public=True)

    def fields(message: dict[str, Any]) -> dict[str, Any]:
        reference = message.get("content", {}).get("application/json", {}).get("schema", {}).get("$ref")
        found = schema["components"]["schemas"][reference.rpartition("/")[2]]["properties"] if reference else {}
        item = found.get("results", {}).get("items")
        return found | ({f"results[].{name}": each for name, each in fields(_message(item)).items()} if item else {})

    return [
        {
            "method": method.upper(),
            "address": address,
            "summary": operation["summary"],
            "takes": {f"?{each['name']}": each for each in operation.get("parameters", ()) if each["in"] == "query"}
            | fields(operation.get("requestBody", {})),
            "gives": fields(operation["responses"][min(operation["responses"])]),
        }
        for address, methods in schema["paths"].items()
        for method, operation in methods.items()
    ]


def _message(shape: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": shape}}}

"""The API's schema, built once for the tests that are driven by it."""

import json
import re
from functools import cache

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer


@cache
def current_schema():
    return json.loads(
        OpenApiJsonRenderer().render(SchemaGenerator().get_schema(public=True), renderer_context={})
    )


def outline(path):
    """A path with its parameters blanked, whether it comes from the schema or from the table of routes."""
    return re.sub(r"{.*?}", "_", path.split("?")[0].removeprefix("/api/v1/"))


def operations(schema):
    return {
        (method.upper(), outline(path)): each
        for path, by in schema["paths"].items()
        for method, each in by.items()
    }


def resolved(schema, part):
    """Follows references, and folds in the `allOf` that wraps one."""
    if "$ref" in part:
        return resolved(schema, schema["components"]["schemas"][part["$ref"].split("/")[-1]])
    if "allOf" in part:
        [inner] = part["allOf"]
        return resolved(schema, inner) | {name: value for name, value in part.items() if name != "allOf"}
    return part


def fields(schema, part, path=""):
    """Every field at every depth: its path, its description, and whether its object requires it."""
    part = resolved(schema, part)
    for name, inner in part.get("properties", {}).items():
        yield f"{path}{name}", resolved(schema, inner), name in part.get("required", ())
        yield from fields(schema, inner, f"{path}{name}.")
    if "items" in part:
        yield f"{path}*", resolved(schema, part["items"]), False
        yield from fields(schema, part["items"], f"{path}*.")
    for choice in part.get("oneOf", ()):
        yield from fields(schema, choice, path)


def inputs(schema, operation):
    """As `fields`, for an operation's body and, behind "?", its query."""
    for content in operation.get("requestBody", {}).get("content", {}).values():
        yield from fields(schema, content["schema"])
    for parameter in operation.get("parameters", ()):
        if parameter["in"] == "query":
            yield f"?{parameter['name']}", parameter["schema"], parameter.get("required", False)

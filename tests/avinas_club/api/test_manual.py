import json
from collections import Counter

import pytest
from django.core.management import call_command
from drf_spectacular.generators import SchemaGenerator

from common.fields import StrictSerializer
from tests.browser import LAPTOP


@pytest.mark.once
def test_the_schema_is_valid_without_warnings_and_every_json_body_has_an_example(tmp_path):
    file = tmp_path / "schema.json"
    call_command("spectacular", "--fail-on-warn", "--validate", "--format=openapi-json", f"--file={file}")
    bodies = {
        operation["operationId"]: operation.get("requestBody", {}).get("content", {}).get("application/json")
        for methods in json.loads(file.read_text())["paths"].values()
        for operation in methods.values()
    }
    assert bodies["enter_hand"]
    assert [name for name, body in bodies.items() if body and not body.get("examples")] == []


@pytest.mark.once
def test_the_manual_leaves_out_what_base_classes_say_to_maintainers():
    schema = SchemaGenerator().get_schema(public=True)
    operations = [operation for methods in schema["paths"].values() for operation in methods.values()]
    said = Counter(
        each.get("description") for each in (*operations, *schema["components"]["schemas"].values())
    )
    assert {text for text, count in said.items() if text and count > 4} == {StrictSerializer.__doc__}


@pytest.mark.once
def test_the_manual_is_browsable_with_nothing_from_another_host(new_page, live_server):
    page, asked = new_page(viewport=LAPTOP), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/v1/docs/")
    page.get_by_text("Enter hand").click()
    page.get_by_text("no retry or second phone").wait_for()
    assert [url for url in asked if not url.startswith((live_server.url, "data:"))] == []

"""Schemathesis against every operation of the schema, seeded: no 500, and no answer off the schema."""

import os
import re
from copy import deepcopy

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection, transaction
from hypothesis import given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.avinas_club.api.openapi import current_schema, operations, outline
from tests.avinas_club.api.route_table import ROUTES, World, filled
from tests.cast import publish_all

pytestmark = pytest.mark.once

EXAMPLES = int(os.environ.get("SCHEMATHESIS_EXAMPLES", 10))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
DESCRIBED = {(method, outline(route)): (route, body) for method, route, _, body in reversed(ROUTES)}
del DESCRIBED["GET", "schema/"], DESCRIBED["GET", "docs/"]


@pytest.fixture(scope="module")
def api():
    # Clients are told that answers may gain fields, but none may be missing from today's schema.
    closed = deepcopy(current_schema())
    for component in closed["components"]["schemas"].values():
        if "properties" in component:
            component["additionalProperties"] = False
    schema = schemathesis.openapi.from_dict(closed)
    schema.app = WSGIHandler()
    return {
        (each.ok().method.upper(), outline(each.ok().path)): each.ok() for each in schema.get_all_operations()
    }


def test_no_operation_is_left_out():
    assert set(DESCRIBED) == set(operations(current_schema()))


@pytest.mark.parametrize("name", DESCRIBED, ids=" ".join)
def test_operation(db, api, name, monkeypatch):
    # The test's transaction must outlive each request.
    monkeypatch.setattr(connection, "close_if_unusable_or_obsolete", lambda: None)
    operation, (route, body), world = api[name], DESCRIBED[name], World()
    path, _, query = filled(route, world).partition("?")
    # Made-up ids would all be 404, so the path names real things and the rest is generated.
    real = re.fullmatch(re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", operation.path), f"/api/v1/{path}").groupdict()
    body = None if callable(body) else filled(body, world)
    headers = {"Authorization": f"Bearer {world.organiser.bearer}"}
    if name[0] == "GET":
        world["ended_match"], world["round"], world["adjustment"]
        publish_all()

    def check(case):
        case.path_parameters = real
        with transaction.atomic():
            response = case.call(headers=headers)
            transaction.set_rollback(True)
        case.validate_response(response, checks=CHECKS)

    known = {"body": body, "media_type": "application/json"} if body is not None else {}
    check(operation.Case(query=dict(re.findall(r"(\w+)=([^&]+)", query)), **known))
    if operation.body or operation.query:
        for mode in GenerationMode:
            strategy = operation.as_strategy(generation_mode=mode, path_parameters=real)
            settings(max_examples=EXAMPLES)(given(strategy)(check))()

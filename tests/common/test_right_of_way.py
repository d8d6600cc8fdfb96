from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.template import Context, Template

from common import right_of_way
from common.right_of_way import give_way


@pytest.fixture
def reader(monkeypatch):
    monkeypatch.setattr(right_of_way, "LASTS", 600)
    with ThreadPoolExecutor(1) as thread:
        yield thread


def test_a_long_list_stands_still_until_the_write_is_done(reader):
    with right_of_way.right_of_way():
        rendering = reader.submit(Template("{% load live %}{% give_way %}row").render, Context())
        assert not wait([rendering], 1).done
    assert rendering.result(60) == "row"


def test_nobody_waits_for_a_write_that_is_stuck(reader, monkeypatch):
    monkeypatch.setattr(right_of_way, "LASTS", 0.01)
    with right_of_way.right_of_way():
        assert wait([reader.submit(give_way)], 60).done

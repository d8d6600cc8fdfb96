"""What holds for every address and every template."""

import re
from pathlib import Path

import pytest
from django.urls import URLResolver

from avinas_club.pages import urls

PAGES = Path(urls.__file__).parent
TEMPLATES = sorted((PAGES.parent / "templates").rglob("*.html"))


def patterns(within):
    for each in within:
        yield from patterns(each.url_patterns) if isinstance(each, URLResolver) else [each]


def lines_like(pattern, paths):
    assert len(paths) > 30
    lines = ((path, line) for path in paths for line in path.read_text().splitlines())
    return [f"{path.name}: {line.strip()}" for path, line in lines if re.search(pattern, line)]


def test_every_page_has_a_name_of_its_own():
    names = [pattern.name for pattern in patterns(urls.urlpatterns)]
    assert None not in names
    assert len(names) == len(set(names))


def test_every_name_that_a_template_uses_exists():
    names = {pattern.name for pattern in patterns(urls.urlpatterns)} | {
        "api-calendar",
        "api-manual",
        "healthz",
        "hall",
    }
    text = "".join(path.read_text() for path in TEMPLATES)
    assert set(re.findall(r"""{% (?:club_)?url ["']([\w-]+)["']""", text)) <= names


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(
            r"""(href|src|<form.* action| to)=["'](?![{?#"'])""", id="a literal or relative address"
        ),
        pytest.param(r"""(href|src)="{[^"]*[}]}[\w./]*/""", id="an address that is added to"),
        pytest.param(
            r"""(?<!id="day-{{ day.list.0.match.played_at)\|date:["'][^"']*[Yy]-m""",
            id="a date in a form of its own",
        ),
        pytest.param(r".{121}", id="a line that is too long"),
    ],
)
def test_no_template_has(fault):
    assert lines_like(fault, TEMPLATES) == []


def test_every_form_uses_the_form_tag():
    # A table's forms are posted on the authority of a key, with no cookie, and act once by ids of their own.
    assert lines_like(r"{% csrf_token|method=.post", [p for p in TEMPLATES if p.parent.name != "table"]) == []


def test_no_view_spells_out_an_address():
    views = [path for path in PAGES.rglob("*.py") if path.name not in ("urls.py", "assets.py")]
    assert lines_like(r"""(?<!startswith\()["'](/[\w{]|\.\./)|redirect\("/""", views) == []

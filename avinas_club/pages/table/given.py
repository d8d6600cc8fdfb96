"""What the page's script is given: enough to keep a sheet, and start the next, with no signal."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language

from avinas_club.pages.assets import STATIC_FOLDER
from avinas_club.pages.table.phrases import phrases_in
from common.documents import Document
from games.documents.sheets import penalties_document
from scoring.rules import MAX_TARGET_MARKS, HouseRules
from scoring.seats import Seating

SEATINGS = [Seating(a, b) for a in (1, 2) for b in (1, 2)]
PAGE_FILES = (
    "css/base.css",
    "css/parts.css",
    "css/sheet.css",
    "css/table.css",
    "img/icon.svg",
    "img/sash.svg",
)


@lru_cache
def scripts() -> list[str]:
    paths = [STATIC_FOLDER / "js" / "stream.js", *sorted((STATIC_FOLDER / "js" / "table").rglob("*.js"))]
    return [static(path.relative_to(STATIC_FOLDER).as_posix()) for path in paths]


def values(tables: Iterable[tuple[Seating, HouseRules]]) -> dict[str, Document]:
    """Each list of penalties under the name that `valuesKey` in the script looks for."""
    distinct = {f"{seating.a}-{seating.b}-{rules.false_bid}": (seating, rules) for seating, rules in tables}
    return {
        name: penalties_document(*table) | {"language": get_language()} for name, table in distinct.items()
    }


def given(mode: str, scope: str, *, installable: bool, **particulars: Any) -> dict[str, Any]:
    """`scope` names what the phone stores, and so stays the same when a key is replaced."""
    return {
        "mode": mode,
        "scope": scope,
        "language": get_language(),
        "now": round(timezone.now().timestamp() * 1000),
        "api": reverse("api-manual").removesuffix("docs/"),
        "release": settings.STATIC_URL,
        "service_worker": reverse("service-worker"),
        "offline_files": [*map(static, PAGE_FILES), *scripts()] if installable else None,
        "most_marks": MAX_TARGET_MARKS,
        "phrases": phrases_in(get_language()),
        **particulars,
    }

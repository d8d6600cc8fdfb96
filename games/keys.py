"""The keys of tables, matches and viewing links. Derived, not stored, so a card can be reprinted or replaced."""

import base64
import secrets
from collections.abc import Mapping
from typing import Annotated, Any, NotRequired, Protocol, TypedDict
from uuid import UUID

from django.http import HttpRequest
from django.utils.crypto import constant_time_compare, salted_hmac

from common.rates import network_of
from common.retries import fingerprint_of
from games.models import Match, Table
from players.guessing import AT_ONE_THING, counted
from players.models import ViewingLink

TABLE_PREFIX = "avk_"
MATCH_PREFIX = "avm_"
VIEWING_PREFIX = "avv_"
Holder = Table | Match | ViewingLink
PREFIXES = {Table: TABLE_PREFIX, Match: MATCH_PREFIX, ViewingLink: VIEWING_PREFIX}
PAGES = {Table: "t", Match: "m", ViewingLink: "v"}
# Without 0, 1, I and O, which are misread on a card.
CODE_LETTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"
# Wrong tries in one window of `players.guessing`.
CODES_FROM_AN_ADDRESS = 300


class Keyed(TypedDict):
    key: NotRequired[Annotated[str, "For organisers only."]]
    url: NotRequired[Annotated[str, "The address behind the QR code. For organisers only."]]


class Signed(Protocol):
    @property
    def id(self) -> UUID: ...

    @property
    def key_counter(self) -> int | str: ...


def _signature(purpose: str, holder: Signed) -> bytes:
    value = f"{holder.id}:{holder.key_counter}"
    return salted_hmac(f"avinas.key.{purpose}", value, algorithm="sha256").digest()


def key_of(holder: Holder) -> str:
    return signed(PREFIXES[type(holder)], holder)


def signed(prefix: str, holder: Signed) -> str:
    return prefix + base64.urlsafe_b64encode(holder.id.bytes + _signature(prefix, holder)[:17]).decode()


def path_of(holder: Holder, key: str = "") -> str:
    """The page that the key opens. Printed cards carry this path, so it never changes."""
    return f"/{PAGES[type(holder)]}/{key or key_of(holder)}/"


def holder_id(key: str) -> UUID | None:
    """Whose key this claims to be."""
    try:
        return UUID(bytes=base64.urlsafe_b64decode(key[len(TABLE_PREFIX) :])[:16])
    except ValueError:
        return None


def fits(key: str, holder: Holder) -> bool:
    return constant_time_compare(key, key_of(holder))


def seal_of(club_id: UUID, rules: Mapping[str, Any]) -> str:
    """Shows that these were once the club's house rules. A table may not make up its own."""
    return salted_hmac("avinas.rules", fingerprint_of(club_id, rules), algorithm="sha256").hexdigest()[:32]


def new_code_start() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(4))


def code_of(table: Table) -> str:
    """What to type where a phone cannot scan, such as K7M-4QD-X2P."""
    code = table.code_start + "".join(CODE_LETTERS[byte % 32] for byte in _signature("code", table)[:5])
    return f"{code[:3]}-{code[3:6]}-{code[6:]}"


def _code_in(typed: str) -> str:
    return "".join(letter for letter in typed.upper() if letter in CODE_LETTERS)


def table_by_code(typed: str) -> Table | None:
    code = _code_in(typed)
    for table in Table.objects.select_related("club").filter(code_start=code[:4]):
        if constant_time_compare(code, code_of(table).replace("-", "")):
            return table
    return None


def table_with_code(request: HttpRequest, typed: str) -> Table | None:
    """Counted by the code's start, so that one table's slips do not stop the next table."""
    address, start = network_of(request.META.get("REMOTE_ADDR", "")), _code_in(typed)[:4]
    limits = {f"code {start} at {address}": AT_ONE_THING, f"codes {address}": CODES_FROM_AN_ADDRESS}
    return counted(limits, lambda: table_by_code(typed))

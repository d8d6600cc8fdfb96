"""JSON in and out."""

import json
from collections.abc import Mapping
from typing import IO, Any, NoReturn

import msgspec
from django.core.serializers.json import DjangoJSONEncoder
from django.utils.translation import gettext
from rest_framework import parsers, renderers

from common.refusals import Invalid, Refusal

MAX_BODY = 1024 * 1024


class TooLarge(Refusal):
    status = 413


def _plain(value: object) -> object:
    """Of a subclass of `str`, or a lazy translation."""
    return str.__str__(value) if isinstance(value, str) else DjangoJSONEncoder().default(value)


# A match is answered whole after every hand, and the standard encoder is several times slower.
# It writes NaN as null, and a datetime to the microsecond: documents hold a `timestamp` instead.
to_json = msgspec.json.Encoder(enc_hook=_plain).encode


def _no_constants(name: str) -> NoReturn:
    raise ValueError(name)


class JSONParser(parsers.BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[bytes],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        body = stream.read(MAX_BODY + 1)
        if len(body) > MAX_BODY:
            raise TooLarge("too_large", gettext("A JSON body may be at most 1 MB."))
        try:
            return json.loads(body, parse_constant=_no_constants)
        except RecursionError:
            raise Invalid("parse_error", gettext("The JSON is nested too deeply.")) from None
        except ValueError as error:
            message = gettext("The body is not valid JSON: %(cause)s")
            raise Invalid("parse_error", message % {"cause": str(error)[:200]}) from None


class JSONRenderer(renderers.BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return b"" if data is None else to_json(data)

"""Finding a person's name in free text, in any case, without its accents, and declined."""

import re
import unicodedata
from collections.abc import Iterable

from records.reading.cells import without_accents

SHORTEST_PART = 3
# Without their accents, as all text is compared.
NOMINATIVE = re.compile(r"(?<=\w\w)(ius|ias|as|is|ys|us|ia|a|e)$")
ENDINGS = "i?(?:a|ai|aje|ais|am|ams|as|au|aus|e|ei|eje|es|i|is|o|oje|os|u|ui|uje|umi|us|y|yje|ys)"
NOT_AFTER_A_LETTER, NOT_BEFORE_A_LETTER = r"(?<![^\W\d_])", r"(?![^\W\d_])"


def parts_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", "".join(map(_plain, unicodedata.normalize("NFC", name))))


class Mentions:
    """Finds each of `names` whole, in either order, and each of `parts` alone."""

    def __init__(self, names: Iterable[str], parts: Iterable[str] = ()) -> None:
        patterns = []
        for name in names:
            words = [_declined(part) for part in parts_of(name)]
            patterns += [r"[\W_]{0,3}".join(order) for order in (words, words[::-1]) if words]
            patterns += [] if words else [re.escape(name)]
        patterns += [_declined(part) for part in parts if len(part) >= SHORTEST_PART and not part.isdigit()]
        either = "|".join(sorted(set(patterns), key=len, reverse=True)) or "(?!)"
        self.pattern = re.compile(f"{NOT_AFTER_A_LETTER}(?:{either}){NOT_BEFORE_A_LETTER}")

    def replaced(self, text: str, replacement: str) -> str:
        composed = unicodedata.normalize("NFC", text)
        spans = [found.span() for found in self.pattern.finditer("".join(map(_plain, composed)))]
        for start, end in reversed(spans):
            composed = composed[:start] + replacement + composed[end:]
        return composed if spans else text

    def found_in(self, text: str) -> bool:
        return self.replaced(text, "") != text


def _plain(letter: str) -> str:
    """Always one letter, so that places in the plain text are places in the real one."""
    return without_accents(letter.lower())[:1] or letter


def _declined(part: str) -> str:
    stem = NOMINATIVE.sub("", part)
    if stem == part:
        return f"{re.escape(part)}(?:{ENDINGS})?"
    # Kęstutis, Kęstučio; Gaidys, Gaidžio.
    softened = {"t": "[tc]", "d": "dz?"}.get(stem[-1], re.escape(stem[-1]))
    return f"{re.escape(stem[:-1])}{softened}{ENDINGS}"

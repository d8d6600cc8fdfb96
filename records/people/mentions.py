"""Finding a person's name in free text, in any case, without its accents, and declined."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence

from records.reading.cells import without_accents

Span = tuple[int, int]
BLANK = "[…]"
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

    def spans(self, text: str) -> list[Span]:
        """Places in the text's composed form."""
        plain = "".join(map(_plain, unicodedata.normalize("NFC", text)))
        return [found.span() for found in self.pattern.finditer(plain)]


class Person:
    """Tells where a text surely names someone, and where it only may."""

    def __init__(self, names: Collection[str], others: Iterable[str]) -> None:
        self.any_part = Mentions(names, [part for name in names for part in parts_of(name)])
        rivals = [name for name in others if self.any_part.spans(name)]
        self.rivals = Mentions(name for name in rivals if len(parts_of(name)) > 1)

        def theirs_alone(name: str) -> bool:
            return not any(map(Mentions([name]).spans, rivals))

        self.in_full = Mentions(name for name in names if len(_words(name)) > 1 and theirs_alone(name))
        # One word may be anybody's, or no name at all: Vakarė is a woman, and vakare is "in the evening".
        words = filter(theirs_alone, {word for name in names for word in (name, *_words(name))})
        spellings = {it for word in words for it in (word[0].upper() + word[1:], word.title(), word.upper())}
        either = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True))) or "(?!)"
        self.by_a_word = re.compile(rf"(?<!\w)(?:{either})(?!\w)")

    def surely(self, text: str, *, own: bool) -> list[Span]:
        """The full name, which nobody else has; or in a text about the person, a word of it, spelt just so."""
        spans, taken = self.in_full.spans(text), self.rivals.spans(text)
        if own:
            words = (found.span() for found in self.by_a_word.finditer(unicodedata.normalize("NFC", text)))
            spans += [span for span in words if not _overlaps(span, spans)]
        return sorted(span for span in spans if not _overlaps(span, taken))

    def maybe(self, text: str) -> list[Span]:
        return self.any_part.spans(text)


def blanked(text: str, spans: Sequence[Span], blank: str = BLANK) -> str:
    text = unicodedata.normalize("NFC", text) if spans else text
    for start, end in reversed(spans):
        text = text[:start] + blank + text[end:]
    return text


def _overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)


def _words(name: str) -> list[str]:
    return [word for word in re.findall(r"[^\W\d_]+", name) if len(word) >= SHORTEST_PART]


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

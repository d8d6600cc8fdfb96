"""Numbers, names and words in a cell."""

import re
import unicodedata
from decimal import Decimal

from common.limits import MAX_NAME
from records.reading.problems import Unreadable, quoted
from scoring.errors import gettext_noop

MAX_COUNT = 999
DASHES = frozenset("-–—")
NUMBER = re.compile(r"\+?[0-9]{1,9}(\.[0-9]{0,20})?([eE][-+]?[0-9]{1,2})?")
# 1,000 is one to some and a thousand to others.
THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.000")
SPREADSHEET_ERROR = re.compile(r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NULL!|NUM!|SPILL!|#+)")
# Zero-width spaces, soft hyphens, direction marks and padding come along when a name is copied.
UNSEEN = dict.fromkeys(map(ord, "\0\u00ad\u200b\u200e\u200f\u2060\ufeff"))
BETWEEN_PARTNERS = re.compile(r" (?:ir|and|\+) |(?<=[\w.]{2}) ?[&/] ?(?=\w[\w.])", re.IGNORECASE)
# Ditto marks, words for nobody, a lost letter, UTF-8 read as a code page, and two names in one cell.
UNLIKE_A_NAME = re.compile(
    r"^(?i:[\W_0]+|x|n/?a|none|nobody|unknown|n[eė]ra|niekas|nežinomas?|tas pats)$|\?|[ÃÄÅ][^\x00-\x7fÀ-ž]"
    r"|\w (?:ir|and|[-–—+&/]) \w"
)
LETTERS_WITH_STROKES = str.maketrans("łøđ", "lod")


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text.translate(UNSEEN)).split())


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing or Unicode form."""
    key = tidy(unicodedata.normalize("NFKC", name).casefold())
    return re.sub(r" ?([-.,]) ?", r"\1", key)


def without_accents(key: str) -> str:
    letters = unicodedata.normalize("NFD", key).translate(LETTERS_WITH_STROKES)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def word_key(text: str) -> str:
    """Equal for headers and keywords that differ only in case, accents, spacing or punctuation."""
    return "".join(filter(str.isalnum, without_accents(name_key(text[:MAX_NAME]))))


def read_name(text: str) -> str:
    name = tidy(text)
    if len(name) > MAX_NAME:
        raise Unreadable(
            "too_long", gettext_noop("A name may have at most %(limit)d characters."), limit=MAX_NAME
        )
    if SPREADSHEET_ERROR.fullmatch(name) or any(unicodedata.category(letter) == "Cc" for letter in name):
        raise Unreadable("invalid_name", gettext_noop("“%(text)s” is not a name."), text=quoted(name))
    if "\ufffd" in name:
        message = gettext_noop("“%(text)s” has lost a letter. Type the name again.")
        raise Unreadable("invalid_name", message, text=quoted(name))
    return name


def partners_in(text: str) -> tuple[str, str]:
    """The two names of “Ona ir Jonas”; or else the text as it is, and nobody."""
    names = BETWEEN_PARTNERS.split(tidy(text))
    return (names[0], names[1]) if len(names) == 2 else (text, "")


def read_count(text: str) -> int | None:
    """A whole number, however a spreadsheet wrote it; None for an empty cell."""
    plain = tidy(unicodedata.normalize("NFKC", text)).replace(",", ".")
    if not plain:
        return None
    if NUMBER.fullmatch(plain) and not THOUSANDS.fullmatch(plain):
        number = round(Decimal(plain), 9) if Decimal(plain) <= MAX_COUNT else None
        if number is not None and number == int(number):
            return int(number)
    message = gettext_noop("“%(text)s” is not a whole number from 0 to %(most)d.")
    raise Unreadable("invalid_number", message, text=quoted(text), most=MAX_COUNT)

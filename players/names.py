"""Tidying, finding and ordering names, alike on every database."""

import unicodedata
from functools import lru_cache
from itertools import chain, islice, repeat

from django.utils.translation import gettext

from common.limits import MAX_NAME
from common.refusals import Invalid

JOINER = " & "
ALPHABETS = {"en": "abcdefghijklmnopqrstuvwxyz", "lt": "aąbcčdeęėfghiįyjklmnopqrsštuųūvwxzž"}
# Strokes are not combining marks, so decomposition leaves them on.
_STROKED = str.maketrans("łøđħı", "lodhi")


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def clean_name(name: str, attr: str = "name", *, optional: bool = False) -> str:
    name = tidy(name)
    if not optional and all(unicodedata.category(letter) in ("Cf", "Zs") for letter in name):
        raise Invalid("blank", gettext("A name is needed."), attr)
    if len(name) > MAX_NAME:
        message = gettext("A name may have at most %(limit)d characters.")
        raise Invalid("max_length", message % {"limit": MAX_NAME}, attr)
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise Invalid("invalid", gettext("A name cannot hold control characters."), attr)
    return name


def search_key(name: str) -> str:
    """The name without case or accents."""
    letters = unicodedata.normalize("NFKD", tidy(name).casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(_STROKED)


def sort_key(name: str, language: str) -> str:
    """Digits that order names by the language's alphabet; digits, since every collation agrees on them."""
    return "".join(islice(chain.from_iterable(map(_places, name.lower(), repeat(language))), MAX_NAME))


# Every run of the standings orders the labels of all pairs, which are thousands where partners change.
@lru_cache(maxsize=4096)
def _places(letter: str, language: str) -> tuple[str, ...]:
    alphabet = ALPHABETS[language]
    return tuple(_place(plain, alphabet) for plain in (letter if letter in alphabet else search_key(letter)))


def _place(letter: str, alphabet: str) -> str:
    if letter in alphabet:
        return str(200 + alphabet.index(letter))
    return f"{ord(letter):03}" if letter.isascii() else f"9{ord(letter):07}"


def joined(*names: str) -> str:
    """What a side or an unnamed pair is called."""
    return JOINER.join(names)


def clean_text(text: str, attr: str, limit: int) -> str:
    """Free text, which may be empty or have several lines."""
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").strip()
    if len(text) > limit:
        message = gettext("This may have at most {max_length} characters.")
        raise Invalid("max_length", message.format(max_length=limit), attr)
    return text

"""The backup file: a ZIP of a manifest, the secret key and one SQLite database, whichever database is in use."""

import json
import shutil
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any, NamedTuple

from django.utils.translation import gettext, gettext_noop

FORMAT = "avinas-backup"
VERSION = 1
MANIFEST = "backup.json"
KEY = "secret-key"
DATABASE = "avinas.sqlite3"
TOO_NEW = gettext_noop("A newer release of Avinas Club wrote this data. Upgrade first.")


class BackupError(Exception):
    """Says what is wrong in words fit to show."""


class Contents(NamedTuple):
    made_at: str
    secret_key: str
    address_on_cards: str
    database: Path


def write_archive(file: IO[bytes], contents: Contents) -> None:
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "made_at": contents.made_at,
        "address_on_cards": contents.address_on_cards,
    }
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr(MANIFEST, json.dumps(manifest, indent=2))
        archive.writestr(KEY, contents.secret_key)
        archive.write(contents.database, DATABASE)


def read_archive(file: IO[bytes], folder: Path) -> Contents:
    """Unpacks the database into `folder`. Reading checks every part against its checksum."""
    try:
        with zipfile.ZipFile(file) as archive:
            manifest = _checked(json.loads(archive.read(MANIFEST)))
            with archive.open(DATABASE) as packed, (folder / DATABASE).open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            if not (key := archive.read(KEY).decode()).strip():
                raise ValueError("its secret key is empty")
            return Contents(
                str(manifest["made_at"]), key, str(manifest["address_on_cards"]), folder / DATABASE
            )
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError) as error:
        raise BackupError(
            gettext("This file is cut off, damaged, or not a backup of Avinas Club (%(reason)s).")
            % {"reason": error}
        ) from None


def _checked(manifest: Any) -> dict[str, Any]:
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise ValueError(f"{MANIFEST} is of something else")
    if manifest.get("version") != VERSION:
        raise too_new()
    return manifest


def too_new() -> BackupError:
    return BackupError(gettext(TOO_NEW))

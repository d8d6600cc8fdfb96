import os
import re
import shutil
import subprocess
import sys

import pytest
from babel.messages.pofile import read_po

from tests.services import ROOT

CATALOGUE = "avinas_club/locale/lt/LC_MESSAGES/django.po"


def placeholders(text):
    return set(re.findall(r"%\(\w+\)[sd]|{\w+}", text))


def forms(text):
    return [text] if isinstance(text, str) else list(text)


@pytest.mark.skipif(not shutil.which("xgettext"), reason="gettext is not installed")
def test_every_message_in_the_source_is_translated(tmp_path):
    for package in ("avinas_club", "common", "games", "leagues", "players", "records", "scoring"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    subprocess.run(
        [sys.executable, "-m", "avinas_club", "makemessages"],
        env=os.environ | {"DJANGO_SETTINGS_MODULE": "avinas_club.settings"},
        cwd=tmp_path,
        check=True,
    )
    with (tmp_path / CATALOGUE).open("rb") as file:
        messages = [message for message in read_po(file) if message.id]
    assert len(messages) > 100
    assert [m.id for m in messages if m.fuzzy or not all(forms(m.string))] == []
    mismatched = [
        m.id for m in messages if placeholders(forms(m.string)[-1]) != placeholders(forms(m.id)[-1])
    ]
    assert mismatched == []

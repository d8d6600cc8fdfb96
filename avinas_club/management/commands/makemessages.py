import re
from pathlib import Path
from typing import Any

from django.core.management.commands import makemessages


class Command(makemessages.Command):
    """Keeps the catalogue sorted and free of guesses and line numbers, so that it changes only with the words."""

    msgmerge_options = [*makemessages.Command.msgmerge_options, "--no-fuzzy-matching", "--sort-output"]

    def handle(self, *args: Any, **options: Any) -> None:
        ignored = ["benchmarks", "build", "dist", "docs", "node_modules", "tests", "*.txt"]
        fixed = {"locale": ["lt"], "no_location": True, "no_obsolete": True, "no_wrap": True}
        super().handle(*args, **options | fixed | {"ignore_patterns": ignored})

    def write_po_file(self, potfile: str, locale: str) -> None:
        template = Path(potfile)
        template.write_text(re.sub(r'"POT-Creation-Date: .*\n', "", template.read_text("utf-8")), "utf-8")
        super().write_po_file(potfile, locale)

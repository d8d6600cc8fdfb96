"""Static files are served from an address that changes with their content, so they can be cached for good."""

import hashlib
from importlib.metadata import version
from pathlib import Path

STATIC_FOLDER = Path(__file__).parents[1] / "static"
PACKAGES_WITH_FILES = ("drf-spectacular-sidecar",)


def static_url() -> str:
    """One digest for all, in the path, so that modules importing each other are always of one release."""
    digest = hashlib.sha256(" ".join(map(version, PACKAGES_WITH_FILES)).encode())
    for path in sorted(STATIC_FOLDER.rglob("*.*")):
        digest.update(path.name.encode() + path.read_bytes())
    return f"/static/{digest.hexdigest()[:10]}/"

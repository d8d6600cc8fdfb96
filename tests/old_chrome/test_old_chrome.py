import subprocess
from pathlib import Path

from avinas_club.pages.assets import STATIC_FOLDER
from tests.browser import node_package

TOO_NEW = {
    "chaining.js": "a?.b",
    "catch.js": "try {} catch {}",
    "flat.js": "[].flat()",
    "children.js": "document.body.replaceChildren()",
    "entries.js": "Object.fromEntries([])",
    "abort.js": "new AbortController()",
    "uuid.js": "crypto.randomUUID()",
    "lookbehind.js": "/(?<=a)b/",
    "gap.css": "a { gap: 1px }",
    "inset.css": "a { inset: 0 }",
    "clamp.css": "a { width: clamp(1px, 2px, 3px) }",
    "has.css": "a:has(b) { color: red }",
    "contents.css": "a { display: contents }",
    "alpha.css": "a { color: #11223344 }",
}


def faults_in(paths):
    node_package("@mdn/browser-compat-data")
    command = ["node", Path(__file__).with_name("check.mjs"), *paths]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()


def test_every_script_and_stylesheet_suits_chrome_61():
    paths = [path for path in STATIC_FOLDER.parent.rglob("*") if path.suffix in (".js", ".css")]
    assert paths
    assert faults_in(paths) == []


def test_the_check_finds_what_is_too_new(tmp_path):
    for name, source in TOO_NEW.items():
        (tmp_path / name).write_text(source)
    found = {Path(fault.split(":")[0]).name for fault in faults_in(tmp_path.iterdir())}
    assert found == set(TOO_NEW)

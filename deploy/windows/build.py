"""Builds dist/avinas-club-VERSION-windows.zip on any system: `make windows`. It needs micromamba and uv."""

import json
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import distributions
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
BUILD = ROOT / "build" / "windows"
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
ZIP = ROOT / "dist" / f"avinas-club-{VERSION}-windows.zip"
MOST_BYTES = 150_000_000
# 3.12 asks Windows for WMI as it starts, which Wine lacks, so it could not be checked.
PYTHON = "3.11"
# Of Python's packages, these bring nothing that is used.
LEFT_OUT = {"ca-certificates", "packaging", "pip", "setuptools", "tk", "tzdata", "vc", "vcomp14", "wheel"}
# Explorer unpacks slowly, so files count as much as bytes.
UNUSED = [
    *(f"Lib/{name}" for name in ("ensurepip", "idlelib", "lib2to3", "test", "tkinter", "turtledemo", "venv")),
    *("DLLs/_test*", "DLLs/_tkinter*", "pythonw.exe", "t[ck]*86t.dll", "vcomp140.dll", "zlib1.dll"),
    *("Lib/site-packages/bin", "Lib/site-packages/*/**/tests", "Lib/site-packages/*/direct_url.json"),
    *(f"**/*.{kind}" for kind in ("a", "h", "lib", "pdb", "po", "pxd", "pyi", "pyx")),
    "**/__pycache__",
]


def run(*words: str | Path) -> None:
    subprocess.run(words, check=True, cwd=ROOT)


def add_python(program: Path, licences: Path) -> None:
    source = BUILD / "python"
    channel = ["--override-channels", "--channel", "conda-forge", "--platform", "win-64"]
    run("micromamba", "create", "--quiet", "--yes", "--prefix", source, *channel, f"python={PYTHON}")
    for folder in ("DLLs", "Lib"):
        shutil.copytree(source / folder, program / folder)
    # Beside python.exe, Windows finds them with nothing on the PATH.
    for file in (*source.glob("Library/bin/*.dll"), *source.glob("*.dll"), source / "python.exe"):
        shutil.copy(file, program)
    # With this file, Python heeds no other Python's variables or registry keys.
    (program / f"python{PYTHON.replace('.', '')}._pth").write_text(".\nDLLs\nLib\nLib/site-packages\n")
    for record in source.glob("conda-meta/*.json"):
        package = json.loads(record.read_text("utf-8"))
        if package["name"] not in LEFT_OUT:
            texts = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
            add_licence(licences / f"{package['name']}-{package['version']}", package["license"], [*texts])


def add_packages(program: Path, licences: Path) -> None:
    target = program / "Lib" / "site-packages"
    run("uv", "build", "--quiet", "--wheel", "--out-dir", BUILD / "wheel")
    [wheel] = BUILD.glob("wheel/*.whl")
    platform = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON]
    options = ["--quiet", "--only-binary", ":all:", "--link-mode", "copy", "--target", str(target)]
    run("uv", "pip", "install", *platform, *options, "--requirements", "requirements.txt", wheel)
    for package in distributions(path=[str(target)]):
        about = package.metadata
        if about["Name"] != "avinas-club":
            files = [Path(str(file.locate())) for file in package.files or ()]
            texts = [file for file in files if file.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))]
            classified = [line for line in about.get_all("Classifier", []) if line.startswith("License")]
            stated = about.get("License-Expression") or about.get("License") or "\n".join(classified)
            add_licence(licences / f"{about['Name']}-{package.version}", stated, texts)


def add_licence(start: Path, stated: str, texts: list[Path]) -> None:
    """One file for each package: the licence that it states, and every text that it brings."""
    parts = [stated.encode()] if stated else []
    parts += [text.read_bytes() for text in texts if text.is_file() and text.suffix not in (".DOCX", ".RTF")]
    if not parts:
        sys.exit(f"{start.name} has no licence.")
    Path(f"{start}.txt").write_bytes(b"\n\n".join(parts))


def trim(program: Path) -> None:
    unused = [path for pattern in UNUSED for path in program.glob(pattern)]
    unused += [
        path.parent
        for path in program.glob("**/locale/*/LC_MESSAGES")
        if path.parent.name not in ("en", "lt")
    ]
    for path in unused:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def main() -> None:
    if missing := [tool for tool in ("micromamba", "uv") if not shutil.which(tool)]:
        sys.exit(f"Install {' and '.join(missing)} first.")
    shutil.rmtree(BUILD, ignore_errors=True)
    bundle = BUILD / "bundle"
    program, licences = bundle / "program", bundle / "licences"
    licences.mkdir(parents=True)
    add_python(program, licences)
    add_packages(program, licences)
    trim(program)
    (bundle / "Avinas Club.cmd").write_text((HERE / "start.cmd").read_text("utf-8"), "utf-8", newline="\r\n")
    shutil.copy(ROOT / "docs" / "atmintine.html", bundle / "Atmintine.html")
    # No folder of its own inside: Explorer makes one, and a path may have only 260 letters.
    shutil.make_archive(str(ZIP.with_suffix("")), "zip", bundle)
    size = ZIP.stat().st_size
    print(f"{ZIP.relative_to(ROOT)}: {size / 1e6:.1f} MB")
    if size > MOST_BYTES:
        sys.exit(f"That is over {MOST_BYTES / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()

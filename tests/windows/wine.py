"""A Windows of Wine's in a folder, and the bundle started in it as by a double click."""

import os
import pty
import re
import shutil
import subprocess
import threading
from contextlib import suppress

import psutil
import requests

from tests.services import free_port, wait_for

PACKAGES = {"wine": ["wine", "wine64"], "x86_64-w64-mingw32-gcc": ["gcc-mingw-w64-x86-64-win32"]}
# Rust's libraries take their randomness from a DLL that Windows 10 has and Wine 8 lacks.
MISSING_DLL = """
unsigned char SystemFunction036(void *buffer, unsigned long length);
__declspec(dllexport) int ProcessPrng(void *buffer, unsigned long long length)
{ return SystemFunction036(buffer, length); }
"""


def install_tools():
    if missing := [
        name for program, names in PACKAGES.items() if not shutil.which(program) for name in names
    ]:
        apt = ["apt-get", "-qq"] if os.geteuid() == 0 else ["sudo", "apt-get", "-qq"]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "install", "--yes", "--no-install-recommends", *missing], check=True)


class Wine:
    def __init__(self, folder):
        self.drive = folder / "drive_c"
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "TERM": "xterm",
            "WINEPREFIX": str(folder),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml=;winedbg.exe,winemenubuilder.exe=d;ucrtbase=n,b",
        }

    def __enter__(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "check": True}
        subprocess.run(["wine", "winecfg", "-v", "win10"], env=self.env, **quiet)
        dll = self.drive / "windows/system32/bcryptprimitives.dll"
        if not dll.exists():
            build = ["x86_64-w64-mingw32-gcc", "-shared", "-o", dll, "-x", "c", "-", "-ladvapi32"]
            subprocess.run(build, input=MISSING_DLL, text=True, check=True)
        return self

    def __exit__(self, *error):
        # The server of this folder alone, and with it whatever a failed check has left.
        subprocess.run(["wineserver", "--kill"], env=self.env)

    def pythons(self):
        return [
            process
            for process in psutil.process_iter(["name", "environ"])
            if process.info["name"] == "python.exe"
            and (process.info["environ"] or {}).get("WINEPREFIX") == self.env["WINEPREFIX"]
        ]

    def windows_path(self, path):
        return "C:\\" + "\\".join(path.relative_to(self.drive).parts)


class Window:
    """The launcher in a console of its own. Wine makes a terminal's Ctrl+C and hang-up into Windows's."""

    def __init__(self, wine, launcher, *, through_cmd=True):
        self.wine, self.port, self.screen = wine, free_port(), b""
        self.url = f"http://127.0.0.1:{self.port}"
        self.keyboard, terminal = pty.openpty()
        options = ["--host", "127.0.0.1", "--port", str(self.port), "--no-browser"]
        by_cmd = ["cmd", "/c", "call", wine.windows_path(launcher)]
        directly = [launcher.parent / "program/python.exe", "-m", "avinas_club", "hall"]
        command = ["setsid", "--ctty", "wine", *(by_cmd if through_cmd else directly), *options]
        self.process = subprocess.Popen(
            command, env=wine.env, cwd=wine.drive, stdin=terminal, stdout=terminal, stderr=terminal
        )
        os.close(terminal)
        os.set_blocking(self.keyboard, False)
        self.closed = threading.Event()
        self.reader = threading.Thread(target=self._read, daemon=True)
        self.reader.start()

    def _read(self):
        while not self.closed.wait(0.05):
            with suppress(OSError):
                self.screen += os.read(self.keyboard, 65536)

    @property
    def text(self):
        return re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", self.screen.decode(errors="replace"))

    def wait_until_ready(self):
        def answers():
            assert self.process.poll() is None, self.text
            # The launcher pauses after a failure.
            assert "Press any key" not in self.text, self.text
            return requests.get(f"{self.url}/healthz", timeout=60).ok

        wait_for(answers, 300, "the hall")
        assert len(self.wine.pythons()) == 2

    def close(self):
        self.closed.set()
        self.reader.join()
        os.close(self.keyboard)

    def press_ctrl_c(self):
        os.write(self.keyboard, b"\x03")

    def wait_until_all_has_ended(self):
        wait_for(lambda: not self.wine.pythons(), 60, "every process to end")

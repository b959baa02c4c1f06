"""The project's own Python environment, in .venv. Standard library only, since it runs before any install."""

import hashlib
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from scripts import system_packages as system

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

# What the last complete set-up installed, and the sign of one that was cut short.
INSTALLED = FOLDER / "installed.txt"
UNFINISHED = FOLDER / "unfinished"


def set_up(*, development: bool) -> None:
    """Install the project, and for `development` its tools, unless that is done already."""
    with (ROOT / "pyproject.toml").open("rb") as project:
        if sys.platform != "win32":
            import fcntl

            # A second run waits here, or it would take the first one's set-up for an interrupted one.
            fcntl.flock(project, fcntl.LOCK_EX)
        # An environment is bound to its path and its Python, so a change of either needs a new one.
        place = hashlib.sha256(bytes(ROOT) + bytes(sys.version_info[:2])).hexdigest()
        wanted = [place, hashlib.sha256(project.read()).hexdigest(), *(["dev"] if development else [])]
        installed = INSTALLED.read_text().split() if INSTALLED.exists() else [place]
        broken = UNFINISHED.exists() or not PYTHON.exists() or place not in installed
        if broken or not set(wanted) <= set(installed):
            _install(".[dev]" if development else ".", afresh=broken)
            INSTALLED.write_text("\n".join(wanted))


def _install(requirement: str, *, afresh: bool) -> None:
    if not find_spec("ensurepip"):
        system.install(system.VENV)
    print("Setting up Eigendigit in .venv. This takes a few minutes, once.", file=sys.stderr)
    venv = [sys.executable, "-m", "venv", str(FOLDER)]
    if afresh:
        subprocess.check_call([*venv, "--clear", "--without-pip"])
    UNFINISHED.touch()
    subprocess.check_call(venv)
    # Standard output is kept for the results of the command that follows.
    pip = subprocess.run([PYTHON, "-m", "pip", "install", "-e", requirement], cwd=ROOT, stdout=sys.stderr)
    # A pip that gave up by itself, say for want of a network, has left what was there in working order.
    if pip.returncode >= 0:
        UNFINISHED.unlink()
    pip.check_returncode()

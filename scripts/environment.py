"""The project's own Python environment, in .venv. Standard library only, since it runs before any install."""

import hashlib
import platform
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
    # Where a library's newest release has no wheel, an older one is better than a call for a compiler.
    install = [PYTHON, "-m", "pip", "install", "--prefer-binary", "-e", requirement]
    # Standard output is kept for the results of the command that follows.
    pip = subprocess.run(install, cwd=ROOT, stdout=sys.stderr)
    # A pip that gave up by itself, say for want of a network, has left what was there in working order.
    if pip.returncode >= 0:
        UNFINISHED.unlink()
    newest = newest_python(sys.platform, platform.machine())
    if pip.returncode > 0 and sys.version_info[:2] > newest:
        sys.exit(
            "Set-up stopped. Eigendigit needs ONNX Runtime, which may have no release for this Python: "
            f"install Python {newest[0]}.{newest[1]}, and run this again with it."
        )
    pip.check_returncode()


def newest_python(name: str, machine: str) -> tuple[int, int]:
    """The newest that ONNX Runtime is known to have wheels for. A newer one is still tried."""
    return (3, 13) if (name, machine) == ("darwin", "x86_64") else (3, 14)

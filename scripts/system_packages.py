"""What Linux must provide, because pip can't. Standard library only, since it runs before any install."""

import ctypes
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

# Debian's name for each package, and the library, program or path that shows it is there.
Packages = dict[str, str]

# All that Qt's libraries and its X11 and Wayland plugins link to. Fontconfig brings a font with it.
QT = {
    "libdbus-1-3": "libdbus-1.so.3",
    "libegl1": "libEGL.so.1",
    "libfontconfig1": "libfontconfig.so.1",
    "libgl1": "libGL.so.1",
    "libglib2.0-0": "libgthread-2.0.so.0",
    "libwayland-cursor0": "libwayland-cursor.so.0",
    "libx11-xcb1": "libX11-xcb.so.1",
    "libxcb-cursor0": "libxcb-cursor.so.0",
    "libxcb-icccm4": "libxcb-icccm.so.4",
    "libxcb-keysyms1": "libxcb-keysyms.so.1",
    "libxcb-randr0": "libxcb-randr.so.0",
    "libxcb-shape0": "libxcb-shape.so.0",
    "libxcb-sync1": "libxcb-sync.so.1",
    "libxcb-xfixes0": "libxcb-xfixes.so.0",
    "libxkbcommon-x11-0": "libxkbcommon-x11.so.0",
}
VIRTUAL_SCREEN = {"xclip": "xclip", "xdotool": "xdotool", "xvfb": "Xvfb"}
WAYLAND = {"weston": "weston"}
TRACING = {"strace": "strace"}
BUILD = {"binutils": "objdump"}
# What generated pages are printed and lettered in.
FONTS = {
    f"fonts-{name}": f"/usr/share/doc/fonts-{name}"
    for name in (
        *("arphic-uming", "breip", "bwht", "comic-neue", "crosextra-carlito", "dancingscript", "dejavu-core"),
        *(
            "dejavu-extra",
            "dkg-handwriting",
            "ecolier-court",
            "humor-sans",
            "kaushanscript",
            "kiloji",
            "klee",
        ),
        *("kristi", "liberation2", "ocr-b", "open-sans", "rufscript", "seto", "sjfonts", "tomsontalks"),
        *("urw-base35", "wqy-microhei", "yusei-magic"),
    )
}

# Debian and Ubuntu package these parts of their own Python separately.
_PYTHON = f"python3.{sys.version_info.minor}"
VENV = {f"{_PYTHON}-venv": "ensurepip"}
if sys.base_prefix == "/usr":
    BUILD[f"lib{_PYTHON}"] = f"lib{_PYTHON}.so.1.0"


def require(packages: Packages) -> None:
    """Install those that are missing."""
    if sys.platform == "linux":
        missing = {package: sign for package, sign in packages.items() if not _present(sign)}
        if missing:
            install(missing)


def install(packages: Packages) -> None:
    """As root, install them. Otherwise show the line that does, and run it if the user agrees, or exit."""
    print(f"This system lacks {', '.join(packages.values())}.", file=sys.stderr)
    root = os.geteuid() == 0
    line = " && ".join(shlex.join(step if root else ["sudo", *step]) for step in _steps(packages))
    print(f"This installs what is missing:\n\n    {line}\n", file=sys.stderr)
    if not (root or _agreed()):
        sys.exit("Run that line, and then this command again.")
    quietly = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    subprocess.check_call(["sh", "-c", line], stdout=sys.stderr, env=quietly)


def _present(sign: str) -> bool:
    if sign.startswith("/"):
        return Path(sign).exists()
    if ".so" not in sign:
        return shutil.which(sign) is not None
    try:
        ctypes.CDLL(sign)
    except OSError:
        return False
    return True


def _steps(packages: Packages) -> list[list[str]]:
    if shutil.which("apt-get"):
        return [["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends", *packages]]
    if shutil.which("dnf"):  # It finds a package by what it provides.
        signs = [
            f"{sign}()(64bit)" if ".so" in sign else str(Path("/usr/bin", sign)) for sign in packages.values()
        ]
        return [["dnf", "install", "-y", *signs]]
    sys.exit("Install that with your package manager, and then run this command again.")


def _agreed() -> bool:
    if not sys.stdin.isatty():
        return False
    print("Run it now? [Y/n] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().lower() in ("\n", "y\n", "yes\n")

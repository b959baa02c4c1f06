"""`pyinstaller eigendigit.spec` builds dist/eigendigit, and on macOS dist/Eigendigit.app too."""

# ruff: noqa: E402, F821 (PyInstaller defines the names that are not imported here)

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(SPECPATH)
sys.path.insert(0, SPECPATH)  # The checkout is what gets built, whichever copy is installed.

from model import __version__
from scripts.licences import licence_files

ICON = ROOT / "resources" / "icon.png"
HOOKS = ROOT / "scripts" / "hooks"

# Commands and pages are imported by name, where PyInstaller can't follow.
OUR_MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for package in ("cli", "gui")
    for path in (ROOT / package).rglob("[!_]*.py")
]

# Keras would more than double the size, and t-SNE adds 98 MB of compiled code.
# The rest are optional imports of our libraries, which we never reach.
LEFT_OUT = [
    *("keras", "jax", "jaxlib", "onnx", "openTSNE"),
    *("h5py", "matplotlib", "pandas", "sklearn", "rich", "pygments", "hypothesis", "pytest", "mypy"),
    *("setuptools", "tkinter", "readline", "curses", "ssl", "pyqtgraph.opengl", "PIL.ImageTk"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PySide6.QtTest", "PySide6.QtUiTools"),
]
RUNTIME_HOOKS = ["restore_library_path.py"] if sys.platform == "linux" else []

analysis = Analysis(
    [str(ROOT / "main.py")],
    datas=[(str(ROOT / "resources"), "resources")],
    hiddenimports=OUR_MODULES,
    hookspath=[str(HOOKS)],
    runtime_hooks=[str(HOOKS / name) for name in RUNTIME_HOOKS],
    excludes=LEFT_OUT,
    module_collection_mode={"model": "pyz+py"},  # The cache's keys are made from the model's source.
)

licences = licence_files((name for name, *_ in analysis.pure), (path for _, path, _ in analysis.binaries))
datas = [
    *(entry for entry in analysis.datas if "translations" not in Path(entry[0]).parts),  # Qt's; we have none.
    *((f"resources/licenses/{name}", str(path), "DATA") for name, path in licences),
]

# This start-up hook would load Qt for the commands too. On Linux, Qt finds its plugins without it.
scripts = [entry for entry in analysis.scripts if (entry[0], sys.platform) != ("pyi_rth_pyside6", "linux")]

# On Windows a program has either a window or a console, so the commands get one of their own.
consoles = {"eigendigit": False, **({"eigendigit-cli": True} if sys.platform == "win32" else {})}
modules = PYZ(analysis.pure)
programs = [
    EXE(
        modules,
        scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else str(ICON),
        upx=False,
    )
    for name, console in consoles.items()
]
folder = COLLECT(*programs, analysis.binaries, datas, name="eigendigit", upx=False)

shutil.copy(ROOT / "LICENSE", folder.name)
if sys.platform == "linux":
    shutil.copy(ROOT / "scripts" / "eigendigit.desktop", folder.name)
    shutil.copy(ICON, Path(folder.name, "eigendigit.png"))
    # A Python built from source carries 25 MB of debugging symbols. Stripping the wheels would break them.
    for pattern in "libpython*.so*", "lib-dynload/*.so":
        for library in Path(folder.name).rglob(pattern):
            if b".debug_info" in library.read_bytes():
                subprocess.check_call(["strip", "--strip-debug", library])
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Eigendigit.app",
        icon=str(ICON),
        bundle_identifier="org.eigendigit.Eigendigit",
        version=__version__,
        info_plist={"NSHighResolutionCapable": True},
    )

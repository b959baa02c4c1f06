"""Linux's missing libraries are installed, or the user is told how."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QLibraryInfo

from scripts import system_packages

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system packages")

PACKAGES = {"libc6": "libc.so.6", "libabsent1": "libabsent.so.1", "absent-tools": "absent-tool"}
INSTALL = "apt-get install -y --no-install-recommends libabsent1 absent-tools"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def commands_run(tmp_path, monkeypatch):
    """Puts an apt-get and a sudo that only take notes in place of the real ones."""
    notes = tmp_path / "notes"
    notes.touch()
    for name in "apt-get", "sudo":
        (tmp_path / name).write_text(f'#!/bin/sh\necho {name} "$@" >> "{notes}"\n')
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    return lambda: notes.read_text().splitlines()


def test_root_gets_just_the_missing_packages_without_a_question(commands_run, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    system_packages.require(PACKAGES)
    assert commands_run() == ["apt-get update", INSTALL]


def test_a_user_who_agrees_gets_them_through_sudo(commands_run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", Terminal("y\n"))
    system_packages.require(PACKAGES)
    assert commands_run() == ["sudo apt-get update", f"sudo {INSTALL}"]


@pytest.mark.parametrize("keyboard", [Terminal("n\n"), Terminal(""), io.StringIO("y\n")])
def test_without_consent_the_exact_line_is_shown_and_not_run(commands_run, monkeypatch, capsys, keyboard):
    monkeypatch.setattr(sys, "stdin", keyboard)
    with pytest.raises(SystemExit, match="Run that line"):
        system_packages.require(PACKAGES)
    assert f"sudo apt-get update && sudo {INSTALL}\n" in capsys.readouterr().err
    assert commands_run() == []


def test_a_complete_system_is_left_alone(commands_run, capsys):
    system_packages.require({"libc6": "libc.so.6", "dash": "sh"})
    assert (commands_run(), capsys.readouterr().err) == ([], "")


def test_the_list_covers_every_library_that_qt_links_to():
    def linked(*paths):
        listing = subprocess.check_output(["ldd", *paths], text=True)
        return dict(re.findall(r"(\S+) => (.+?)(?: \(0x\w+\))?$", listing, re.MULTILINE))

    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    needed = linked(*plugins.glob("platforms/libqwayland*.so"), plugins / "platforms" / "libqxcb.so")
    from_system = {name for name, path in needed.items() if "PySide6" not in path}
    listed = set(system_packages.QT.values())
    covered = listed | set(linked(*(needed[name] for name in listed & from_system)))
    # Anything that runs Python and its package manager has these.
    basic = r"lib(stdc\+\+|gcc_s|zstd|dl|pthread|rt)\.so"
    assert {name for name in from_system - covered if not re.match(basic, name)} == set()

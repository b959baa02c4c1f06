"""`run.py`, in a project with no dependencies, so that each set-up takes seconds."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from model.storage.files import ROOT

pytestmark = pytest.mark.packaged

PROJECT = """
build-system = {requires = ["hatchling"], build-backend = "hatchling.build"}
# Tools that can't be installed must not stop a plain start.
project = {name = "toy", version = "1", optional-dependencies = {dev = ["pip<0"]}}
tool.hatch.build.only-include = ["main.py"]
"""


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "a checkout"
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    shutil.copy(ROOT / "run.py", folder)
    (folder / "pyproject.toml").write_text(PROJECT)
    (folder / "main.py").write_text("import os, sys; print(sys.prefix, os.getcwd(), sys.argv[1:]); exit(2)")
    return folder


def start(checkout, **options):
    command = [sys.executable, checkout / "run.py", "read", "a b.png"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=checkout.parent, text=True, **pipes, **options)


def had_to_set_up(checkout):
    """Checks on the way that arguments, working folder, output and exit status are the command's own."""
    process = start(checkout)
    output, errors = process.communicate()
    assert output == f"{checkout / '.venv'} {checkout.parent} ['read', 'a b.png']\n", errors
    assert process.returncode == 2
    return "Setting up" in errors


def test_set_up_happens_once_and_again_when_the_project_changes_or_moves(checkout):
    assert had_to_set_up(checkout)
    assert not had_to_set_up(checkout)
    (checkout / "pyproject.toml").write_text(PROJECT.replace('"1"', '"2"'))
    assert had_to_set_up(checkout)
    assert had_to_set_up(checkout.rename(checkout.with_name("moved")))


def test_a_set_up_that_fails_on_too_new_a_python_names_the_one_to_use(checkout):
    (checkout / "pyproject.toml").write_text("nothing that installs")
    with (checkout / "scripts" / "environment.py").open("a") as file:
        file.write("newest_python = lambda *_: (3, 9)")
    process = start(checkout)
    assert "install Python 3.9" in process.communicate()[1]
    assert process.returncode == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_a_killed_set_up_is_started_afresh(checkout):
    with start(checkout, start_new_session=True) as process:
        assert any(line.startswith("Obtaining") for line in process.stderr)
        os.killpg(process.pid, signal.SIGKILL)
    next((checkout / ".venv").rglob("pip/__main__.py")).write_text("cut sho")
    assert had_to_set_up(checkout)
    assert not had_to_set_up(checkout)

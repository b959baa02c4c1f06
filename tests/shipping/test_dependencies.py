"""The declared dependencies can be had on every system, and the lowest declared versions work."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from model.storage.files import ROOT
from scripts.environment import newest_python

pytestmark = pytest.mark.packaged

# The table in docs/install.md: each system as uv names it, and the optional parts that it gets.
SYSTEMS = {
    "x86_64-manylinux_2_28": {"keras", "opentsne", "pi-heif"},
    "aarch64-manylinux_2_31": {"keras", "pi-heif"},
    "x86_64-pc-windows-msvc": {"keras", "opentsne", "pi-heif"},
    "aarch64-pc-windows-msvc": set(),
    "x86_64-apple-darwin": {"opentsne", "pi-heif"},
    "aarch64-apple-darwin": {"keras", "opentsne", "pi-heif"},
}
OPTIONAL = set().union(*SYSTEMS.values())

# A little of everything that leans on a library.
SHORT_TEST = [
    "tests/method/test_cache.py::test_a_model_is_trained_once_for_its_data_and_preset",
    "tests/cli/test_any_system.py::test_names_with_brackets_are_taken_as_they_are",
    "tests/gui/test_memory.py::test_no_qt_object_is_left_for_a_collection_on_a_workers_thread",
    "tests/data/test_keras_settings.py",
    "tests/documents/test_command.py::test_every_page_in_a_folder_is_read_whatever_fails_around_it",
    "tests/documents/test_workbook.py::test_plain_numbers_are_numbers_and_show_as_written",
]


def uv(*arguments):
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    command = [sys.executable, "-m", "uv", "--quiet", "--no-python-downloads", *arguments]
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def optional_parts(python, *options):
    """For each system, the optional parts that it gets from wheels alone, or why nothing installs."""

    def resolve(system):
        target = "--python-platform", system, "--python-version", python(system)
        done = uv("pip", "compile", "pyproject.toml", "--only-binary", ":all:", *target, *options)
        return done.stderr if done.returncode else OPTIONAL & set(re.findall(r"^(\S+)==", done.stdout, re.M))

    with ThreadPoolExecutor(len(SYSTEMS)) as pool:
        return dict(zip(SYSTEMS, pool.map(resolve, SYSTEMS), strict=True))


def test_the_app_and_its_tools_have_wheels_for_the_oldest_python_on_every_system():
    assert optional_parts(lambda system: "3.11", "--extra", "dev") == SYSTEMS


def test_the_app_has_wheels_for_the_newest_python_that_set_up_names():
    def newest(system):
        machine, *_, name = system.split("-")
        return "{}.{}".format(*newest_python(name, machine))

    assert optional_parts(newest) == SYSTEMS


def test_nothing_but_onnx_runtime_keeps_it_from_the_python_after_that(tmp_path):
    (tmp_path / "excluded.txt").write_text("onnxruntime")
    parts = optional_parts(lambda system: "3.15", "--excludes", tmp_path / "excluded.txt")
    assert parts == {system: set() for system in SYSTEMS}


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="the lowest versions are for the oldest Python")
def test_it_works_with_the_lowest_declared_versions(tmp_path):
    python = tmp_path / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    install = "pip", "install", "--python", python, "--only-binary", ":all:"
    for step in (
        ("venv", "--python", sys.executable, tmp_path),
        (*install, "--resolution", "lowest-direct", "--requirements", "pyproject.toml"),
        (*install, "openpyxl", "pytest", "pytest-qt"),
    ):
        done = uv(*step)
        assert done.returncode == 0, done.stderr
    subprocess.check_call([python, "-m", "pytest", "-p", "no:cacheprovider", *SHORT_TEST], cwd=ROOT)

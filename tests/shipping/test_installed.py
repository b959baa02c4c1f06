"""Eigendigit as pip installs it, away from the checkout and with none of the development tools."""

import subprocess
import sys
import venv

import pytest

from model.files import ROOT

pytestmark = pytest.mark.packaged


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, with_pip=True, symlinks=sys.platform != "win32")
    return folder / ("Scripts" if sys.platform == "win32" else "bin")


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, programs, tmp_path_factory):
    if request.param == "wheel":
        folder = tmp_path_factory.mktemp("wheel")
        subprocess.check_call([sys.executable, "-m", "build", "--outdir", folder, ROOT])
        [source] = folder.glob("*.whl")
    else:
        source = f"git+{ROOT.as_uri()}"
    subprocess.check_call([programs / "pip", "install", "--quiet", source])
    yield programs / "eigendigit"
    subprocess.check_call([programs / "pip", "uninstall", "--yes", "eigendigit"])


def test_it_reads_a_picture(installed, reads_like_the_checkout):
    reads_like_the_checkout(installed)


def test_its_window_answers_a_drawing(installed, draw_seven):
    assert draw_seven(installed) == "7"

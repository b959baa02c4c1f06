#!/usr/bin/env python3
"""Set Eigendigit up in .venv, the first time, and run it. This needs nothing but Python.

python3 run.py                          open the window
python3 run.py COMMAND...               run a command, such as `read photo.jpg` or `--help`
python3 run.py test [PYTEST OPTION...]  run the tests
python3 run.py build                    build the executable, and an archive of it, in dist/
python3 run.py benchmark [SECTION...]   measure accuracy and speed beside the peers
python3 run.py train WHAT [OPTION...]   remake a network or a fit in resources/: see docs/training.md
"""

import os
import signal
import subprocess
import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"Eigendigit needs Python 3.11 or later, and this is {sys.version.split()[0]}.")

from scripts import system_packages as system
from scripts.environment import PYTHON, ROOT, set_up

# The module that does each task, and the system packages that it needs.
TASKS = {
    "test": ("pytest", system.QT | system.VIRTUAL_SCREEN | system.WAYLAND | system.TRACING),
    "build": ("scripts.build", system.QT | system.BUILD),
    "benchmark": ("benchmarks", system.QT | system.VIRTUAL_SCREEN),
    "train": ("training", system.QT | system.FONTS),
}


def main(arguments: list[str]) -> None:
    if arguments and arguments[0] in TASKS:
        module, packages = TASKS[arguments[0]]
        set_up(development=True)
        system.require(packages)
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", module, *arguments[1:]]
    else:
        set_up(development=False)
        if not arguments:
            system.require(system.QT)
        command = [str(PYTHON), str(ROOT / "main.py"), *arguments]

    if sys.platform == "win32":  # Its exec would hand the prompt back while the program still runs.
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the program too, which tidies up.
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
    except subprocess.CalledProcessError as error:
        sys.exit(f"Set-up stopped, because this failed: {' '.join(map(str, error.cmd))}")

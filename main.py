"""The entry point: the window, or a command."""

import os
import sys


def main() -> None:
    # The model runs one batch a core, so OpenBLAS's own threads would only slow NumPy's and SciPy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    # Imported here, so that a command never loads Qt and the window never waits for the commands.
    if len(sys.argv) > 1:
        from cli.app import run
    else:
        from gui.app import run
    sys.exit(run())


if __name__ == "__main__":
    main()

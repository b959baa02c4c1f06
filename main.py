"""The entry point: the window, or a command."""

import sys


def main() -> None:
    # Imported here, so that a command never loads Qt and the window never waits for the commands.
    if len(sys.argv) > 1:
        from cli.app import run
    else:
        from gui.app import run
    sys.exit(run())


if __name__ == "__main__":
    main()

"""Runs as the executable starts, so that a viewer that it opens loads the system's libraries and not ours."""

import os

# The loader has read the variable by now, so this process is unaffected.
os.environ.pop("LD_LIBRARY_PATH", None)
if "LD_LIBRARY_PATH_ORIG" in os.environ:
    os.environ["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH_ORIG"]

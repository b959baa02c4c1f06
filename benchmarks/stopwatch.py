"""`stopwatch.py REPORT COMMAND...` runs a command and writes its seconds and peak megabytes to a file.

Linux counts a parent's memory in its child's peak, so the parent has to be a process as small as this.
"""

import resource
import subprocess
import sys
import time
from pathlib import Path

if __name__ == "__main__":
    start = time.perf_counter()
    status = subprocess.call(sys.argv[2:])
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    Path(sys.argv[1]).write_text(f"{seconds} {peak / 1e6}")
    sys.exit(status)

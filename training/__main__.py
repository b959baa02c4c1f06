"""`python -m training WHAT [OPTION...]`"""

import sys
from importlib import import_module

# In the order in which each depends on those before it.
RUNS = "features", "measures", "confidence", "finder", "reader"

if sys.argv[1:2] not in ([name] for name in RUNS):
    sys.exit(f"Name what to train: {', '.join(RUNS)}.")
import_module(f"training.{sys.argv.pop(1)}").main()

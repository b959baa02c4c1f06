"""Runs as the executable starts, which leaves out `scipy.special` and the second OpenBLAS that it links to.

`scipy.ndimage` imports that package, but only its `rotate` uses it, and we turn pictures with Pillow.
"""

import sys
from types import ModuleType

sys.modules["scipy.special"] = ModuleType("scipy.special")

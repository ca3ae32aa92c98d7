"""A plugin that loads before NumPy does.

Each processor's own routines round differently, which can flip one of SPE-RNE's choices. So the
stored findings are made and checked with the same ones.
"""

import os

os.environ.setdefault("OPENBLAS_CORETYPE", "Haswell")

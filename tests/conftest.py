import os

# The tests already run on every core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

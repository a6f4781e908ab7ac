import os

os.environ["TRITON_INTERPRET"] = "1"  # the GPU's kernels then run on the processor

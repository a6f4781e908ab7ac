"""Whether there is a GPU to train on. `make model` asks before it installs the teacher.

Run: python -m scripts.distil.gpu
"""

import sys

import torch

from encdec.base.errors import InputError
from encdec.engines.pytorch.devices import check_device

NO_GPU = (
    "Training a bundled model from scratch needs a CUDA GPU, and PyTorch finds none. "
    "If this machine has one, delete .venv and try again. "
    "Without one, `make teach` goes on from the bundled weights, on two cores."
)


def check_gpu(device: str) -> str:
    """The device, if it is a CUDA card that PyTorch finds."""
    if not torch.cuda.is_available():
        raise InputError(NO_GPU)
    if not device.startswith("cuda"):
        raise InputError(f"The teacher cannot run on {device}. Pass --device cuda or cuda:N.")
    return check_device(device)


if __name__ == "__main__" and not torch.cuda.is_available():
    sys.exit(NO_GPU)

"""Run: python -m scripts.distil DATA_FOLDER [--recipe FILE] [--minutes N] [--stages N] [--device D]"""

from itertools import count
from pathlib import Path
from typing import Annotated

import torch
import typer

from encdec.engines.pytorch.devices import check_device

from ..tables import ROOT
from .stages import is_finished, run_stage


def main(
    data: Path,
    recipe: Annotated[
        Path | None, typer.Option(help="By default, the bundled model's for the device.")
    ] = None,
    minutes: Annotated[float | None, typer.Option(min=0.1, help="Of training, in each stage.")] = None,
    stages: Annotated[int | None, typer.Option(min=1, help="Stop after so many.")] = None,
    device: Annotated[str | None, typer.Option(help="By default cuda, if PyTorch finds it.")] = None,
) -> None:
    """Train a bundled model into the folder of stages/ that has its recipe's name."""
    torch.set_flush_denormal(True)  # as training does, but before torch's threads start and copy it
    device = check_device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
    recipe = recipe or ROOT / "recipes" / ("en-fr-gpu.toml" if device.startswith("cuda") else "en-fr.toml")
    kept = ROOT / "stages" / recipe.stem
    for _ in range(stages) if stages else count():
        if is_finished(kept):
            break
        run_stage(recipe, data, ROOT / "runs", kept, minutes, device)
    if is_finished(kept):
        print(f"The last stage is done. Bundle it with: make ship DATA={data} RUN=stages/{kept.name}")


typer.run(main)

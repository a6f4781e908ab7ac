"""Run: python -m scripts.distil DATA_FOLDER [--minutes N] [--stages N] [--device D]"""

from pathlib import Path
from typing import Annotated

import torch
import typer

from ..tables import ROOT
from .stages import is_finished, run_stage

KEPT = ROOT / "stages" / "en-fr"


def main(
    data: Path,
    minutes: Annotated[float, typer.Option(min=0.1, help="Of training, in each stage.")] = 110,
    stages: Annotated[int, typer.Option(min=1, help="Stop after so many.")] = 1,
    device: str = "cpu",
) -> None:
    """Train the next stage of the bundled model."""
    torch.set_flush_denormal(True)  # as training does, but before torch's threads start and copy it
    for _ in range(stages):
        if not is_finished(KEPT):
            run_stage(ROOT / "recipes/en-fr-taught.toml", data, ROOT / "runs/en-fr", KEPT, minutes, device)
    if is_finished(KEPT):
        print(f"The last stage is done. Bundle it with: make ship DATA={data} RUN=stages/en-fr")


typer.run(main)

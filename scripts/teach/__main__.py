"""Run: python -m scripts.teach DATA_FOLDER [--start MODEL] [--out FOLDER] [--rounds N] [--device D]"""

from pathlib import Path
from typing import Annotated

import torch
import typer

import encdec

from ..distil.work import unpack
from ..tables import ROOT
from .curriculum import Curriculum
from .rounds import RECIPE, ROUNDS, teach


def main(
    data: Path,
    start: Annotated[Path, typer.Option(help="The model to teach.")] = ROOT / "checkpoints" / "en-fr",
    out: Annotated[Path, typer.Option(help="Gets a model for each round.")] = ROOT / "runs" / "teach",
    rounds: Annotated[int, typer.Option(min=1, max=len(ROUNDS), help="Stop after so many.")] = len(ROUNDS),
    device: str = "cpu",
) -> None:
    """Teach a model the data in assets/teaching. Run it again to resume."""
    torch.set_flush_denormal(True)  # as training does, but before torch's threads start and copy it
    inputs = ROOT / "runs" / "inputs"
    unpack(data, inputs)
    curriculum = Curriculum(encdec.load(start, device), data, inputs)
    taught = teach(curriculum, RECIPE, ROUNDS[:rounds], out, device)
    print(f"Bundle it with: make ship DATA={data} RUN={taught}")


typer.run(main)

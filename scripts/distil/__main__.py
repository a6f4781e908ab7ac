"""Run: python -m scripts.distil DATA_FOLDER [--recipe FILE] [--minutes N] [--device cuda:N]"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from encdec.base.errors import InputError, pasteable
from encdec.engines.pytorch.devices import as_current

from ..tables import ROOT
from .gpu import check_gpu
from .run import distil, is_finished

RECIPE = ROOT / "recipes" / "en-fr.toml"


def next_step(data: Path, name: str) -> str:
    """What to do with the finished run of this name."""
    folder = pasteable(data)
    if name == RECIPE.stem:
        return (
            "Next, teach it what visitors type: "
            f'make teach DATA={folder} ARGS="--start runs/{name} --out runs/{name}-taught"'
        )
    return f"Bundle it with: make ship DATA={folder} RUN={pasteable(f'runs/{name}')}"


def main(
    data: Path,
    recipe: Annotated[Path, typer.Option(help="By default, the bundled model's.")] = RECIPE,
    minutes: Annotated[float | None, typer.Option(min=0.1, help="End the training by then.")] = None,
    device: Annotated[str, typer.Option(help="Which card: cuda or cuda:N.")] = "cuda",
) -> None:
    """Train a bundled model into the folder of runs/ that has its recipe's name. Run it again to resume."""
    out = ROOT / "runs" / recipe.stem
    try:
        with as_current(check_gpu(device)):
            if not is_finished(out):
                distil(recipe, data, out, minutes, device)
    except InputError as error:
        sys.exit(str(error))
    print(f"The model is in {out}. {next_step(data, out.name)}")


if __name__ == "__main__":
    typer.run(main)

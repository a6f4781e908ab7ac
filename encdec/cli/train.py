"""The train command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from encdec.base.errors import pasteable
from encdec.cli.options import Aligned, Device, Licence, Overwrite, Pairs, reads_files, say
from encdec.corpus import ReadOptions


@reads_files
def train(
    out: Annotated[Path, Option(help="The folder for the model and its resumable state.")],
    pairs: Pairs = None,
    aligned: Aligned = None,
    dev: Annotated[
        Path | None, Option(help="Pairs to measure progress on. By default some are split off.")
    ] = None,
    exclude: Annotated[
        Path | None, Option(help="Test pairs, whose sources are kept out of training.")
    ] = None,
    preset: Annotated[str | None, Option(help="tiny, small (the default), full or paper.")] = None,
    architecture: Annotated[
        str | None, Option(help="cho (the default), or one to compare it with: ungated or attention.")
    ] = None,
    hidden_size: Annotated[
        int | None, Option(help="The number of hidden units, and so the size of c. By default the preset's.")
    ] = None,
    embedding_size: Annotated[
        int | None, Option(help="The size of a token's embedding. By default the preset's.")
    ] = None,
    characters: Annotated[
        bool, Option("--characters", help="Make each character a token, in place of learnt pieces of words.")
    ] = False,
    recipe_file: Annotated[
        Path | None, Option("--recipe", help="A TOML recipe, in place of a preset.")
    ] = None,
    data: Annotated[Path, Option(help="The folder of the files that the recipe names.")] = Path(),
    round_number: Annotated[int, Option("--round", help="Which of the recipe's rounds to run.")] = 1,
    start_from: Annotated[
        str | None, Option(help="A model to go on from: its sizes, vocabularies and weights.")
    ] = None,
    languages: Annotated[str | None, Option(help="Source and target codes, such as en,fr.")] = None,
    licence: Licence = None,
    minutes: Annotated[
        float | None, Option(help="Training time of the whole run, over every sitting.")
    ] = None,
    max_steps: Annotated[int | None, Option(help="Steps of the whole run, over every sitting.")] = None,
    seed: Annotated[int | None, Option(help="Seeds the weights, the batches and dropout.")] = None,
    resume: Annotated[bool, Option("--resume", help="Continue the run saved in --out.")] = False,
    overwrite: Overwrite = False,
    no_map: Annotated[bool, Option("--no-map", help="Skip the phrase map.")] = False,
    save_every: Annotated[float, Option(help="Seconds between saves of the resumable state.")] = 180,
    device: Device = "cpu",
    mixed_precision: Annotated[
        bool, Option("--mixed-precision", help="Compute in bfloat16 where the hardware can, which is faster.")
    ] = False,
    *,
    reading: ReadOptions,
) -> None:
    """Train a model, then give it scores, examples, a phrase map and a card."""
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    from encdec.training.options import DataOptions, OutputOptions, RecipeOptions
    from encdec.training.process_group import is_leader
    from encdec.training.run import run

    console, columns = Console(stderr=True), (*Progress.get_default_columns(), TimeElapsedColumn())
    bar = Progress(
        *columns, console=console, transient=True, disable=not (is_leader() and console.is_terminal)
    )
    with bar:
        task = bar.add_task("Preparing", total=1)
        trained = run(
            DataOptions(
                pairs=pairs,
                aligned=aligned,
                dev=dev,
                exclude=exclude,
                data=data,
                languages=languages,
                reading=reading,
            ),
            RecipeOptions(
                preset=preset,
                architecture=architecture,
                hidden_size=hidden_size,
                embedding_size=embedding_size,
                characters=characters,
                recipe=recipe_file,
                round_number=round_number,
                start_from=start_from,
                minutes=minutes,
                max_steps=max_steps,
                seed=seed,
                mixed_precision=mixed_precision,
            ),
            OutputOptions(
                out=out,
                licence=licence,
                resume=resume,
                overwrite=overwrite,
                with_map=not no_map,
                save_every=save_every,
            ),
            device=device,
            report=say,
            on_step=lambda used, at: bar.update(task, completed=used, description=f"Step {at.step:,}"),
        )
    if trained:
        say(f"Done. See it with: encdec demo --model {pasteable(out)}")

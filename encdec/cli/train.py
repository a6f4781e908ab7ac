"""The train command."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from encdec.base.config import ModelConfig, check_integer, check_number
from encdec.base.errors import InputError, pasteable
from encdec.cli.options import Aligned, Device, Licence, Overwrite, Pairs, read_corpora, reads_files, say
from encdec.corpus import Corpus, ReadOptions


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

    from encdec.engines.pytorch import checkpoint
    from encdec.engines.pytorch.devices import check_device
    from encdec.loading import find_model
    from encdec.publishing.card import check_licence
    from encdec.store.sources import Seen
    from encdec.training import loop, package, start
    from encdec.training import recipe as recipes
    from encdec.training.data import ingredients
    from encdec.training.data.mix import Mix, Part, Report
    from encdec.training.data.split import Rules
    from encdec.training.folder import claim, run_folder, take_place
    from encdec.training.state import FOLDER, LATEST, State
    from encdec.training.team import is_leader, join

    leads = is_leader()
    report = say if leads else lambda message: None
    device = check_device(device)
    licence = check_licence(licence)
    check_number("--save-every", save_every, 0, 10**9)
    check_integer("--round", round_number, 1, 1000)
    with claim(out, resume, overwrite), join(device) as team:
        run = team.agree(run_folder(out, resume, overwrite))
        if resume and run != out:
            report(
                f"This run was begun with --overwrite, and will replace the model in {out}. "
                f"To keep that, stop it and delete {run}."
            )
        saved = State.load(run / FOLDER / LATEST) if resume else None
        if recipe_file and preset:
            raise InputError("Give either --preset or --recipe, not both. A recipe names its own preset.")
        if round_number != 1 and not (recipe_file and start_from):
            raise InputError("A later --round needs its --recipe, and --start-from with the round before.")
        if recipe_file:
            recipe, table = recipes.read_recipe(recipe_file, round_number)
        else:
            recipe, table = (
                (saved.recipe if saved and not preset else recipes.preset(preset or "small")),
                {},
            )
        begun = find_model(start_from) if start_from else None
        if begun:
            if begun.resolve() == out.resolve():
                raise InputError("--out would replace the model in --start-from. Choose another folder.")
            recipe = replace(recipe, model=checkpoint.load(begun).model.config)
        if architecture is None and saved:
            architecture = saved.recipe.model.architecture
        if architecture and architecture != recipe.model.architecture:
            if begun:
                raise InputError(
                    f"The architecture of {start_from} is {recipe.model.architecture}, and cannot change."
                )
            recipe = replace(recipe, model=replace(recipe.model, architecture=architecture))
        if minutes is not None or max_steps is not None:
            recipe = replace(
                recipe,
                minutes=None if minutes is None else check_number("--minutes", minutes, 0.001, 10**6),
                max_steps=None if max_steps is None else check_integer("--max-steps", max_steps, 1, 10**9),
            )
        if seed is not None:
            recipe = replace(recipe, seed=check_integer("--seed", seed, 0, 10**6))
        if mixed_precision:
            recipe = replace(recipe, mixed_precision=True)

        if table and (pairs or aligned or dev or exclude):
            raise InputError(
                "This recipe names its own data. Leave out the files, and point --data at their folder."
            )
        earlier = Seen.load(begun) if begun else Seen.nothing()
        if saved:  # as when it began, with or without --start-from
            earlier = Seen.load(run / FOLDER) if saved.earlier else Seen.nothing()

        def read_mix(rules: Rules, report: Report) -> tuple[Mix, tuple[str, str]]:
            if table:
                mix = ingredients.read_mix(recipe, table, data, run, report, not overwrite, earlier, rules)
                return mix, _languages(languages, [], recipe.model.languages)
            corpora = read_corpora(pairs, aligned, reading, report)
            measured, kept_out = (
                read_corpora([p], None, reading, report)[0].pairs if p else None for p in (dev, exclude)
            )
            parts = [Part(corpus.name, corpus.pairs) for corpus in corpora]
            mix = Mix.build(parts, measured, kept_out or (), report, earlier, rules)
            return mix, _languages(languages, corpora, recipe.model.languages)

        began_on = saved.data if saved else None
        # The leader alone, since aligning words samples at random.
        mix, codes = team.lead(lambda: start.mix_as_saved(read_mix, began_on, report))
        del saved
        if begun and not languages and recipe.model.languages not in (codes, ModelConfig.languages):
            raise InputError(
                f"The pairs are {' to '.join(codes)}, and {start_from} is {' to '.join(recipe.model.languages)}. "
                "Pass --swap if they are the wrong way round, or --languages to go on regardless."
            )
        recipe = replace(recipe, model=replace(recipe.model, languages=codes))

        if leads and run != out and not resume:
            for path in run.glob("*.*"):  # of an earlier try
                path.unlink()
        if leads and resume:
            package.note_card(run)
        if leads and begun and not resume:
            earlier.save(run / FOLDER)

        console = Console(stderr=True)
        columns = (*Progress.get_default_columns(), TimeElapsedColumn())
        with Progress(
            *columns, console=console, transient=True, disable=not (leads and console.is_terminal)
        ) as progress:
            task = progress.add_task("Preparing", total=1)
            wrote = loop.train(
                mix,
                recipe,
                run,
                start_from=begun,
                resume=resume,
                overwrite=overwrite,
                device=device,
                save_every=save_every,
                report=report,
                on_step=lambda used, at: progress.update(
                    task, completed=used, description=f"Step {at.step:,}"
                ),
            )
        if wrote:
            earlier.plus(source for part in mix.parts for source, _ in part.pairs).save(run)
            package.package(run, mix, not no_map, device, report, licence)
            if run != out:
                take_place(run, out)
            report(f"Done. See it with: encdec demo --model {pasteable(out)}")


def _languages(given: str | None, corpora: list[Corpus], default: tuple[str, str]) -> tuple[str, str]:
    if given is not None:
        if not (codes := re.fullmatch(r"([\w-]{1,30}), ?([\w-]{1,30})", given)):
            raise InputError(f"--languages takes two codes, such as en,fr, not {given!r}.")
        return codes[1], codes[2]
    named = {corpus.languages: corpus.name for corpus in corpora if corpus.languages}
    if len(named) > 1:
        found = "; ".join(f"{name} is {' to '.join(pair)}" for pair, name in named.items())
        raise InputError(f"The files differ in their languages: {found}. Choose with --columns.")
    return next(iter(named), default)

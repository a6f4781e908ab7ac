"""A whole run, from pairs to a packaged model: what `encdec.train` and the train command do."""

from collections.abc import Callable
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from encdec.base.config import check_integer, check_number
from encdec.base.errors import InputError
from encdec.engines.pytorch.devices import check_device
from encdec.loading import find_model, load
from encdec.publishing.licences import check_licence
from encdec.store.model_files import read_model
from encdec.store.sources import Seen
from encdec.training import loop, package, start
from encdec.training.choosing import check_languages, choose_recipe
from encdec.training.data.given import GivenData
from encdec.training.data.mix import Report
from encdec.training.folder import claim, note_licence, run_folder, run_licence, take_place
from encdec.training.options import DataOptions, Given, OutputOptions, RecipeOptions
from encdec.training.process_group import is_leader, join
from encdec.training.schedule import Position
from encdec.training.state import FOLDER, LATEST, State
from encdec.translator import Translator

# It gets the share of the budget that is used, and where the run stands.
OnStep = Callable[[float, Position], None]


def _ignore(*_: object) -> None:
    pass


def train(
    pairs: Given,
    out: str | Path,
    *,
    device: str = "cpu",
    report: Report = print,
    on_step: OnStep = _ignore,
    **flags: Any,
) -> Translator | None:
    """Train a model into `out`, and give it scores, examples, a map and a card.

    The other keywords are the command's flags, such as `preset`, `dev`, `minutes`, `max_steps`, `start_from`,
    `resume` and `with_map`. `encdec.training.options` lists them all.
    Returns the model, except in the other processes of a run under `torchrun`.
    """
    known = {field.name for group in (DataOptions, RecipeOptions, OutputOptions) for field in fields(group)}
    if unknown := [name for name in flags if name not in known]:
        raise TypeError(f"train() got an unexpected keyword argument {unknown[0]!r}")

    def flags_of(group: Any) -> dict[str, Any]:
        return {field.name: flags[field.name] for field in fields(group) if field.name in flags}

    data = DataOptions(pairs, **flags_of(DataOptions))
    output = OutputOptions(Path(out), **flags_of(OutputOptions))
    return run(data, RecipeOptions(**flags_of(RecipeOptions)), output, device, report, on_step)


def run(
    data: DataOptions,
    options: RecipeOptions,
    output: OutputOptions,
    device: str = "cpu",
    report: Report = print,
    on_step: OnStep = _ignore,
) -> Translator | None:
    """As `train`, with the options in their groups."""
    out, resume, overwrite = output.out, output.resume, output.overwrite
    device, licence = check_device(device), check_licence(output.licence)
    check_number("--save-every", output.save_every, 0, 10**9)
    check_integer("--round", options.round_number, 1, 1000)
    if not is_leader():
        report = _ignore
    given = GivenData(data)
    with claim(out, resume, overwrite), join(device) as processes:
        folder = processes.broadcast(run_folder(out, resume, overwrite))
        if resume and folder != out:
            report(
                f"This run was begun with --overwrite, and will replace the model in {out}. "
                f"To keep that, stop it and delete {folder}."
            )
        saved = State.load(folder / FOLDER / LATEST) if resume else None
        begun = _starting_model(options.start_from, out)
        recipe, table = choose_recipe(options, begun, saved)
        licence = run_licence(licence, folder, begun, resume)
        earlier = _seen_earlier(folder, begun, saved)
        began_on = saved.data if saved else None
        del saved

        read = partial(given.read, table, recipe.model.languages, folder, not overwrite, earlier)
        mix, languages = processes.from_leader(lambda: start.mix_as_saved(read, began_on, report))
        if begun and not data.languages:
            check_languages(languages, recipe.model.languages, str(options.start_from))
        recipe = replace(recipe, model=replace(recipe.model, languages=languages))

        if processes.is_leader:
            _prepare_folder(folder, output, begun, earlier)
        loop.train(
            mix,
            recipe,
            folder,
            start_from=begun,
            resume=resume,
            overwrite=overwrite,
            device=device,
            save_every=output.save_every,
            report=report,
            on_step=on_step,
        )
        if not processes.is_leader:
            return None
        earlier.plus(source for part in mix.parts for source, _ in part.pairs).save(folder)
        alike = begun if begun and read_model(begun).config.languages == languages else None
        package.package(folder, mix, output.with_map, device, report, licence, alike)
        if folder != out:
            take_place(folder, out)
        return load(out, device)


def _starting_model(name: str | Path | None, out: Path) -> Path | None:
    if not name:
        return None
    begun = find_model(name)
    if begun.resolve() == out.resolve():
        raise InputError("--out would replace the model in --start-from. Choose another folder.")
    return begun


def _seen_earlier(folder: Path, begun: Path | None, saved: State | None) -> Seen:
    """The sources of the starting model. A resumed run has its own copy, as it may come without --start-from."""
    if saved:
        return Seen.load(folder / FOLDER) if saved.earlier else Seen.nothing()
    return Seen.load(begun) if begun else Seen.nothing()


def _prepare_folder(folder: Path, output: OutputOptions, begun: Path | None, earlier: Seen) -> None:
    if output.resume:
        package.prepare_card(folder)
        return
    if folder != output.out:
        for path in folder.glob("*.*"):  # of an earlier try
            path.unlink()
    note_licence(folder, begun)
    if begun:
        earlier.save(folder / FOLDER)

"""A whole run, from pairs to a packaged model: what `encdec.train` and the train command do."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from encdec.base.config import ModelConfig, check_integer, check_number
from encdec.base.errors import InputError
from encdec.corpus.pairs import Corpus, Pair, read_corpora
from encdec.corpus.table import DEFAULTS, ReadOptions
from encdec.engines.pytorch import checkpoint
from encdec.engines.pytorch.devices import check_device
from encdec.loading import find_model, load
from encdec.publishing.licences import check_licence
from encdec.store.model_files import read_model
from encdec.store.sources import Seen
from encdec.training import loop, package, start
from encdec.training.data import ingredients
from encdec.training.data.mix import Mix, Part, Report
from encdec.training.data.split import Rules
from encdec.training.folder import claim, note_licence, run_folder, run_licence, take_place
from encdec.training.process_group import is_leader, join
from encdec.training.recipe import Recipe, read_recipe
from encdec.training.recipe import preset as preset_recipe
from encdec.training.schedule import Position
from encdec.training.state import FOLDER, LATEST, State
from encdec.translator import Translator

Given = str | Path | Iterable[str | Path] | Iterable[Pair] | None  # a file, files, or the pairs themselves


def train(
    pairs: Given,
    out: str | Path,
    *,
    aligned: tuple[Path, Path] | None = None,
    dev: Given = None,
    exclude: Given = None,
    preset: str | None = None,
    architecture: str | None = None,
    recipe: str | Path | None = None,
    data: str | Path = ".",
    round_number: int = 1,
    start_from: str | Path | None = None,
    languages: str | tuple[str, str] | None = None,
    licence: str | None = None,
    minutes: float | None = None,
    max_steps: int | None = None,
    seed: int | None = None,
    resume: bool = False,
    overwrite: bool = False,
    with_map: bool = True,
    save_every: float = 180,
    device: str = "cpu",
    mixed_precision: bool = False,
    reading: ReadOptions = DEFAULTS,
    report: Report = print,
    on_step: Callable[[float, Position], None] = lambda used, position: None,
) -> Translator | None:
    """Train a model into `out`, and give it scores, examples, a map and a card. Each option is the command's flag.

    Returns the model, except in the other processes of a run under `torchrun`.
    """
    out, leads, device, licence = Path(out), is_leader(), check_device(device), check_licence(licence)
    report = report if leads else lambda message: None
    check_number("--save-every", save_every, 0, 10**9)
    check_integer("--round", round_number, 1, 1000)
    files, dev_files, excluded = _files(pairs, "pairs"), _files(dev, "dev"), _files(exclude, "exclude")
    with claim(out, resume, overwrite), join(device) as processes:
        run = processes.broadcast(run_folder(out, resume, overwrite))
        if resume and run != out:
            report(
                f"This run was begun with --overwrite, and will replace the model in {out}. "
                f"To keep that, stop it and delete {run}."
            )
        saved = State.load(run / FOLDER / LATEST) if resume else None
        chosen, table = _recipe(recipe, preset, round_number, bool(start_from), saved)
        begun = find_model(start_from) if start_from else None
        if begun and begun.resolve() == out.resolve():
            raise InputError("--out would replace the model in --start-from. Choose another folder.")
        licence = run_licence(licence, run, begun, resume)
        architecture = architecture or (saved and saved.recipe.model.architecture) or None
        chosen = replace(chosen, model=_model(chosen.model, begun, str(start_from), architecture))
        chosen = _with_budget(chosen, minutes, max_steps, seed, mixed_precision)
        if table and (files or aligned or dev_files or excluded):
            raise InputError(
                "This recipe names its own data. Leave out the files, and point --data at their folder."
            )
        earlier = Seen.load(begun) if begun else Seen.nothing()
        if saved:  # as when it began, with or without --start-from
            earlier = Seen.load(run / FOLDER) if saved.earlier else Seen.nothing()

        def read_mix(rules: Rules, report: Report) -> tuple[Mix, tuple[str, str]]:
            if table:
                mix = ingredients.read_mix(table, Path(data), run, report, not overwrite, earlier, rules)
                return mix, _languages(languages, [], chosen.model.languages)
            corpora = read_corpora(files, aligned, reading, report)
            measured, kept_out = (
                [pair for one in read_corpora(given, None, reading, report) for pair in one.pairs]
                if given
                else None
                for given in (dev_files, excluded)
            )
            parts = [Part(corpus.name, corpus.pairs) for corpus in corpora]
            mix = Mix.build(parts, measured, kept_out or (), report, earlier, rules)
            return mix, _languages(languages, corpora, chosen.model.languages)

        began_on = saved.data if saved else None
        mix, codes = processes.from_leader(lambda: start.mix_as_saved(read_mix, began_on, report))
        del saved
        if begun and not languages and chosen.model.languages not in (codes, ModelConfig.languages):
            raise InputError(
                f"The pairs are {' to '.join(codes)}, and {start_from} is {' to '.join(chosen.model.languages)}. "
                "Pass --swap if they are the wrong way round, or --languages to go on regardless."
            )
        chosen = replace(chosen, model=replace(chosen.model, languages=codes))

        if leads and run != out and not resume:
            for path in run.glob("*.*"):  # of an earlier try
                path.unlink()
        if leads and resume:
            package.prepare_card(run)
        if leads and not resume:
            note_licence(run, begun)
        if leads and begun and not resume:
            earlier.save(run / FOLDER)
        if not loop.train(
            mix,
            chosen,
            run,
            start_from=begun,
            resume=resume,
            overwrite=overwrite,
            device=device,
            save_every=save_every,
            report=report,
            on_step=on_step,
        ):
            return None
        earlier.plus(source for part in mix.parts for source, _ in part.pairs).save(run)
        alike = begun if begun and read_model(begun).config.languages == codes else None
        package.package(run, mix, with_map, device, report, licence, alike)
        if run != out:
            take_place(run, out)
        return load(out, device)


def _files(given: Any, name: str) -> Sequence[str | Path | Corpus]:
    if given is None or isinstance(given, str | Path):
        return [given] if given else []
    items = list(given) if isinstance(given, Iterable) else [given]
    if all(isinstance(item, str | Path) for item in items):
        return items
    for number, item in enumerate(items, 1):
        if not (isinstance(item, tuple | list) and len(item) == 2 and all(isinstance(x, str) for x in item)):
            raise InputError(
                f"Item {number} of {name} is {item!r:.60}, and must be two texts: source and target."
            )
    return [Corpus(name, [(source, target) for source, target in items], {}, None)]


def _recipe(
    file: str | Path | None, preset: str | None, round_number: int, goes_on: bool, saved: State | None
) -> tuple[Recipe, dict[str, Any]]:
    if file and preset:
        raise InputError("Give either --preset or --recipe, not both. A recipe names its own preset.")
    if round_number != 1 and not (file and goes_on):
        raise InputError("A later --round needs its --recipe, and --start-from with the round before.")
    if file:
        return read_recipe(Path(file), round_number)
    return saved.recipe if saved and not preset else preset_recipe(preset or "small"), {}


def _model(config: ModelConfig, begun: Path | None, name: str, architecture: str | None) -> ModelConfig:
    config = checkpoint.load(begun).model.config if begun else config
    if begun and architecture not in (None, config.architecture):
        raise InputError(f"The architecture of {name} is {config.architecture}, and cannot change.")
    return replace(config, architecture=architecture or config.architecture)


def _with_budget(
    recipe: Recipe, minutes: float | None, max_steps: int | None, seed: int | None, mixed_precision: bool
) -> Recipe:
    if minutes is not None or max_steps is not None:
        recipe = replace(
            recipe,
            minutes=None if minutes is None else check_number("--minutes", minutes, 0.001, 10**6),
            max_steps=None if max_steps is None else check_integer("--max-steps", max_steps, 1, 10**9),
        )
    if seed is not None:
        recipe = replace(recipe, seed=check_integer("--seed", seed, 0, 10**6))
    return replace(recipe, mixed_precision=recipe.mixed_precision or mixed_precision)


def _languages(
    given: str | tuple[str, str] | None, corpora: list[Corpus], default: tuple[str, str]
) -> tuple[str, str]:
    if given is not None:
        if not (
            codes := re.fullmatch(
                r"([\w-]{1,30}), ?([\w-]{1,30})", given if isinstance(given, str) else ",".join(given)
            )
        ):
            raise InputError(f"--languages takes two codes, such as en,fr, not {given!r}.")
        return codes[1], codes[2]
    named = {corpus.languages: corpus.name for corpus in corpora if corpus.languages}
    if len(named) > 1:
        found = "; ".join(f"{name} is {' to '.join(pair)}" for pair, name in named.items())
        raise InputError(f"The files differ in their languages: {found}. Choose with --columns.")
    return next(iter(named), default)

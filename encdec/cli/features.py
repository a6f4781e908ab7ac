"""The features command: fit and name the features of a model's c."""

import io
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import encdec
from encdec.base.errors import InputError
from encdec.cli.options import Model, Overwrite, reads_files, say
from encdec.corpus import ReadOptions, read_phrases
from encdec.store.disk import all_or_none, bundled, write_files


@reads_files
def features(
    phrases: Annotated[
        Path | None, Argument(help="Phrases in the model's source language, in the first column.")
    ] = None,
    model: Model = "en-fr",
    size: Annotated[
        int | None, Option(help="How many features. By default, one for ten phrases, up to 8,000.")
    ] = None,
    epochs: Annotated[float, Option(help="Passes over the phrases.")] = 6,
    seed: Annotated[int, Option(help="Decides the order, and which phrases are held out.")] = 0,
    export: Annotated[Path | None, Option(help="Write the features' arrays to this .npz file.")] = None,
    overwrite: Overwrite = False,
    *,
    reading: ReadOptions,
) -> None:
    """Fit and name the features of a model's c, and store them beside its weights."""
    import numpy as np

    from encdec.features.scoring import score_table
    from encdec.store.feature_file import FILE

    if phrases is None and export is None:
        raise InputError(
            "Give a file of phrases to fit the features on, or --export for those that the model has."
        )
    if export is not None and export.exists() and not overwrite:
        raise InputError(f"{export} already exists. Choose another --export, or pass --overwrite.")
    translator = encdec.load(model)
    if phrases is None:
        found = translator.features
    else:
        from encdec.training.features import check_fit, fit_features

        folder, listed = translator.folder, read_phrases(phrases, reading)
        assert folder is not None
        say(listed.summary())
        check_fit(translator, listed.phrases)
        if model.startswith("hf://") or folder.resolve().parent == bundled("checkpoints").resolve():
            raise InputError(
                f"{model} is not a folder of your own. Copy {folder}, and pass the copy as --model."
            )
        if (folder / FILE).exists() and not overwrite:
            raise InputError(f"{model} already has features. Pass --overwrite to replace them.")
        with all_or_none(folder) as fresh:
            found = fit_features(translator, listed.phrases, size=size, epochs=epochs, seed=seed, report=say)
            found.save(fresh)
        say(f"Wrote {folder / FILE}.")
    if export is not None:
        np.savez(content := io.BytesIO(), **found.arrays())  # type: ignore[arg-type]
        write_files(export.parent, {export.name: content.getvalue()})
        say(f"Wrote {export}.")
    print(*("\t".join(row) for row in score_table(found)), sep="\n")

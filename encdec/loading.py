"""From a model's name to a translator."""

from pathlib import Path

from encdec.base.errors import InputError
from encdec.engines.pytorch import checkpoint
from encdec.engines.pytorch.devices import check_device, fit_threads
from encdec.store import download, model_files
from encdec.store.disk import bundled
from encdec.translator import Translator

DEFAULT_MODEL = "en-fr"


def load(model: str | Path = DEFAULT_MODEL, device: str = "cpu") -> Translator:
    """Load a bundled model by name, a folder, or "hf://owner/repo"."""
    device, folder = check_device(device), find_model(model)
    fit_threads()
    loaded = checkpoint.load(folder)
    loaded.model.to(device)
    return loaded.translator(folder)


def find_model(model: str | Path) -> Path:
    if isinstance(model, str) and model.startswith(download.PREFIX):
        return download.download(model.removeprefix(download.PREFIX))
    names = {path.parent.name: path.parent for path in bundled("checkpoints").glob(f"*/{model_files.CONFIG}")}
    # A bare name is the bundled model even beside a folder of that name; "./en-fr" is the folder.
    if isinstance(model, str) and model in names:
        return names[model]
    folder = Path(model).expanduser()
    if not folder.is_dir():
        raise InputError(
            f"There is no model {str(model)!r}. Give a folder, hf://owner/repo, or a bundled name: {', '.join(names)}."
        )
    if (folder / "state").is_dir() and not (folder / model_files.CONFIG).exists():
        raise InputError(
            f"{folder} holds a run that has not finished. Run its `encdec train` again with --resume."
        )
    return folder

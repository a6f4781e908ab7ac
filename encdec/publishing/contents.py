"""What a Space and a site are both made of: the model and those it is compared with, each as contents by path."""

from collections.abc import Iterable

from encdec.publishing import card
from encdec.publishing.privacy import private_files
from encdec.store import feature_file, phrase_map
from encdec.store.disk import bundled
from encdec.store.download import MODEL_FILES
from encdec.translator import Translator


def model_files(translator: Translator, licence: str | None, with_corpus: bool) -> dict[str, bytes]:
    """The licence is the one given, or else that of the model's card, if it has one.

    Files that may quote the model's corpus are left out, unless `with_corpus`.
    """
    folder = translator.folder
    assert folder is not None
    left_out = {} if with_corpus else private_files(folder)
    names = [name for name in MODEL_FILES if (folder / name).is_file() and name not in left_out]
    if phrase_map.FILE in names:
        translator.phrase_map  # noqa: B018 (refuses a stale map now, not once it is hosted)
    if feature_file.FILE in names:
        translator.features  # noqa: B018 (likewise)
    files = {f"model/{name}": (folder / name).read_bytes() for name in names}
    if licence or card.FILE not in names:
        files[f"model/{card.FILE}"] = card.licensed_card(translator, licence).encode()
    return files


def bundled_files(names: Iterable[str]) -> dict[str, bytes]:
    """The files of these bundled models, by the paths that they have when installed."""
    paths = (bundled("checkpoints") / model / name for model in names for name in MODEL_FILES)
    return {
        f"encdec/_data/checkpoints/{path.parent.name}/{path.name}": path.read_bytes()
        for path in paths
        if path.is_file()
    }

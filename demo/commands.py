"""The commands that need the app. They join `encdec`'s own by the entry point in pyproject.toml.

Each imports what it needs when it runs, so that `--help` is instant.
"""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import encdec
from encdec.base.config import check_integer
from encdec.base.errors import InputError, pasteable
from encdec.cli.options import Device, Licence, Model, Overwrite, reads_files, say
from encdec.corpus import ReadOptions, read_phrases
from encdec.store.disk import all_or_none, write_files

if TYPE_CHECKING:
    from .page.guide.parse import Step

WithCorpus = Annotated[
    bool, Option("--with-corpus", help="Also publish what quotes or recites the model's own corpus.")
]
Guide = Annotated[
    Path | None, Option(help="Your own lesson for the guide: Markdown, with links to the page.")
]


@reads_files
def demo(
    host: Annotated[str | None, Option(help="The address to listen on; 0.0.0.0 serves your network.")] = None,
    port: Annotated[int | None, Option(help="By default the first free one from 7860.")] = None,
    map_folder: Annotated[Path | None, Option("--map", help="A folder written by `encdec map`.")] = None,
    open_browser: Annotated[bool, Option("--open", help="Open the page in your browser.")] = False,
    share: Annotated[
        bool, Option("--share", help="Also serve it at a public Gradio address, with no login.")
    ] = False,
    with_corpus: WithCorpus = False,
    failures: Annotated[
        Path | None, Option(help="A file of pairs. The article lists those that the model gets wrong.")
    ] = None,
    compare: Annotated[
        list[str] | None,
        Option(help="A model for the view “Why attention?”, in place of the bundled three. May be repeated."),
    ] = None,
    guide: Guide = None,
    model: Model = "en-fr",
    device: Device = "cpu",
    *,
    reading: ReadOptions,
) -> None:
    """Serve the page."""
    from encdec.publishing.privacy import check_sharing

    from .page.resources.additions import Additions

    if port is not None:
        check_integer("--port", port, 1, 65535)
    translator = encdec.load(model, device)
    phrase_map = encdec.PhraseMap.load(map_folder, translator.fingerprint, model) if map_folder else None
    if share:
        check_sharing(_folder(translator), model, with_corpus, say)
    steps = _steps(guide, translator)
    additions = replace(Additions.of(translator, failures, reading, compare or [], device, say), guide=steps)
    from .app import launch  # last, since Gradio takes seconds to load

    launch(
        translator,
        phrase_map,
        host=host,
        port=port,
        open_browser=open_browser,
        share=share,
        additions=additions,
    )


@reads_files
def map_phrases(
    out: Annotated[Path, Option(help="The folder to write. Give the model's own to replace its map.")],
    phrases: Annotated[
        Path | None,
        Argument(help="Phrases, with an optional label column. By default, those of the map in --out."),
    ] = None,
    neighbours: Annotated[int, Option(help="UMAP's number of neighbours.")] = 15,
    min_distance: Annotated[float, Option(help="UMAP's minimum distance.")] = 0.25,
    seed: Annotated[int, Option(help="UMAP's seed.")] = 0,
    overwrite: Overwrite = False,
    model: Model = "en-fr",
    device: Device = "cpu",
    *,
    reading: ReadOptions,
) -> None:
    """Map any list of phrases: for the demo, as a standalone page, and for the Embedding Projector."""
    from encdec import survey
    from encdec.engines.pytorch import checkpoint
    from encdec.export import joined, projector_files
    from encdec.mapping import Labelled, build_map
    from encdec.mapping.projection import UmapSettings
    from encdec.store import model_files, origins
    from encdec.store.phrase_map import FILE

    from .page.exports.map_file import map_page

    settings = UmapSettings(neighbours, min_distance, seed)
    if not overwrite and any(
        (out / name).exists() for name in (FILE, "map.html", "vectors.tsv", "metadata.tsv")
    ):
        raise InputError(f"{out} already holds a map. Choose another --out, or pass --overwrite.")
    if phrases is not None:
        listed = read_phrases(phrases, reading)
        say(listed.summary())
        labelled = Labelled.of(listed.phrases, listed.labels, listed.columns)
        origin = origins.GIVEN
    elif (out / FILE).exists():
        old = encdec.PhraseMap.load(out, model=model)
        labelled = Labelled.of(old.phrases, old.categories, old.columns)
        origin = old.origin
    else:
        raise InputError("Give a file of phrases to map.")
    say(labelled.summary())
    translator = encdec.load(model, device)
    if (out / model_files.CONFIG).exists() and checkpoint.load(out).fingerprint != translator.fingerprint:
        raise InputError(
            f"{out} holds another model than {model}. Pass --model {pasteable(out)}, or choose another --out."
        )
    with all_or_none(out, [survey.FILE]) as fresh:
        built = build_map(translator, labelled, fresh, settings, say, origin=origin)
        metadata = {"phrase": built.phrases, "category": built.categories, "translation": built.translations}
        write_files(
            fresh,
            {
                "map.html": map_page(built),
                **projector_files(built.vectors, joined(built.columns, metadata)),
            },
        )
    say(f"Open {out / 'map.html'}, or run: encdec demo --model {pasteable(model)} --map {pasteable(out)}")


def export(
    phrases: Annotated[list[str], Argument(help="The lesson's phrases, each in quotes.")],
    out: Annotated[Path, Option(help="The HTML file to write.")],
    with_corpus: WithCorpus = False,
    overwrite: Overwrite = False,
    model: Model = "en-fr",
    device: Device = "cpu",
) -> None:
    """Save phrases with their Network view, candidates, gates and map, as one file that works offline."""
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give --out a file's name, such as {out / 'lesson.html'}.")
    if out.exists() and not overwrite:
        raise InputError(f"{out} already exists. Choose another --out, or pass --overwrite.")
    from encdec.publishing.privacy import check_publishing
    from encdec.store.phrase_map import FILE

    from .page.session import Session
    from .page.shared import Shared

    translator = encdec.load(model, device)
    with_map = FILE not in check_publishing(_folder(translator), model, with_corpus, say)
    session = Session(Shared(translator))
    write_files(out.parent, {out.name: session.lesson(phrases, with_map)})
    say(f"Open {out} in a browser. It needs no server and no network.")


def site(
    out: Annotated[Path, Option(help="The folder to write.")],
    with_corpus: WithCorpus = False,
    licence: Licence = None,
    guide: Guide = None,
    overwrite: Overwrite = False,
    model: Annotated[
        str | None, Option(help="A bundled name, a folder, or hf://owner/repo. By default en-fr.")
    ] = None,
    serve: Annotated[
        bool,
        Option(
            "--serve", help="Serve the folder to this machine alone. A site that is there is not rebuilt."
        ),
    ] = False,
    port: Annotated[int | None, Option(help="For --serve. By default a free one.")] = None,
) -> None:
    """Write the whole page as a static site, whose model runs in the visitor's browser."""
    from encdec.publishing.privacy import check_publishing

    from .site.build import build_site
    from .site.preview import serve_site

    if port is not None:
        check_integer("--port", port, 1, 65535)
        if not serve:
            raise InputError("--port is for --serve. Pass both, or neither.")
    asks_for_build = any([with_corpus, licence, guide, overwrite, model])
    if serve and not asks_for_build and (out / "index.html").is_file():
        say(f"{out} already holds a site, which is served as it is.")
    else:
        model = model or "en-fr"
        translator = encdec.load(model)
        licence, steps = _licence(licence, translator, model), _steps(guide, translator)
        check_publishing(_folder(translator), model, with_corpus, say)
        size = build_site(translator, out, overwrite, licence, with_corpus, report=say, guide=steps)
        say(f"Wrote a site of {size / 1e6:.0f} MB in {out}.")
    if serve:
        serve_site(out, port or 0, lambda url: print(f"The site is at {url} (Ctrl-C stops it)", flush=True))
    else:
        say(f"Try it with: {_trial(out, 'static')}")


def space(
    out: Annotated[Path | None, Option(help="Stage the Space in this folder.")] = None,
    push: Annotated[str | None, Option(metavar="OWNER/NAME", help="Upload it to Hugging Face.")] = None,
    private: Annotated[bool, Option("--private", help="Push only to a private Space.")] = False,
    with_corpus: WithCorpus = False,
    hardware: Annotated[
        str, Option(help="static, for any account; zerogpu, for most free ones; or cpu, on a paid plan.")
    ] = "cpu",
    licence: Licence = None,
    guide: Guide = None,
    overwrite: Overwrite = False,
    model: Model = "en-fr",
) -> None:
    """Stage a complete Hugging Face Space for a model, and push it if asked."""
    from encdec.publishing import upload
    from encdec.publishing.privacy import check_publishing

    from .site.build import build_site
    from .space import HARDWARE, readme, stage_space

    hardware = hardware.lower()
    if hardware not in HARDWARE:
        raise InputError(f"--hardware must be one of {', '.join(HARDWARE)}, not {hardware!r:.40}.")
    if out is None and push is None:
        raise InputError("Give --out DIR to stage a Space, or --push OWNER/NAME to upload one.")
    if push is not None:
        upload.check_repository(push)
        upload.check_token()
    translator = encdec.load(model)
    licence, steps = _licence(licence, translator, model), _steps(guide, translator)
    check_publishing(_folder(translator), model, with_corpus, say)

    def stage(folder: Path) -> None:
        if hardware == "static":
            beside = {"README.md": readme(translator, hardware, licence)}
            build_site(translator, folder, overwrite, licence, with_corpus, beside, say, steps)
        else:
            stage_space(translator, folder, overwrite, hardware, licence, with_corpus, guide)

    if out is not None:
        stage(out)
        say(f"Staged a Space in {out}. Try it with: {_trial(out, hardware)}")
    if push is not None:
        # Always from a folder of its own, so that nothing else in --out is published.
        with tempfile.TemporaryDirectory() as scratch:
            stage(Path(scratch))
            print(upload.push_space(Path(scratch), push, private, hardware))


def _steps(guide: Path | None, translator: "encdec.Translator") -> Sequence["Step"]:
    from .page.guide.check import read_guide

    return read_guide(guide, translator) if guide else ()


def _folder(translator: "encdec.Translator") -> Path:
    assert translator.folder is not None  # it was loaded from one
    return translator.folder


def _licence(wanted: str | None, translator: "encdec.Translator", model: str) -> str | None:
    """The licence that was asked for, if the model's own allows it."""
    from encdec.publishing.card import licence_of
    from encdec.publishing.licences import check_licence, derived_licence

    if wanted is None:
        return None
    return derived_licence(check_licence(wanted), licence_of(translator.folder), model)


def _trial(out: Path, hardware: str) -> str:
    """How to try what was built in `out`."""
    if hardware == "static":
        return f"encdec site --out {pasteable(out)} --serve"
    run = f"python {pasteable(out / 'app.py')}"
    return f"pip install spaces, then {run}" if hardware == "zerogpu" else run


COMMANDS: dict[str, Callable[..., None]] = {
    "demo": demo,
    "map": map_phrases,
    "export": export,
    "site": site,
    "space": space,
}

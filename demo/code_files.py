"""The code that a site or a Space carries with it, so that it runs where encdec is not installed."""

from pathlib import Path

import encdec
from encdec.store.disk import bundled


def code_files() -> dict[str, bytes]:
    """The library, its assets and this app, as contents by the paths that they have when installed."""
    return {
        f"{name}/{path.relative_to(root).as_posix()}": path.read_bytes()
        for name, root, patterns in (
            ("encdec", Path(encdec.__file__).parent, ["**/*.py", "**/*.wasm"]),
            ("encdec/_data/assets", bundled("assets"), ["*.json", "*.md", "studies/*.tsv"]),
            (
                "encdec_demo",
                Path(__file__).parent,
                ["**/*.py", "page/static/[!.]*", "page/modules/**/[!.]*.js"],
            ),
        )
        for pattern in patterns
        for path in root.glob(pattern)
    }

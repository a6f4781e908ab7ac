"""What a site runs on: the packages of runtime.toml, fetched once and cut down to what the page uses."""

import hashlib
import io
import re
import ssl
import tarfile
import tomllib
import zipfile
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

import certifi

from encdec import InputError
from encdec.corpus.headings import NAMING_LOCALES
from encdec.store.disk import write_files

PATIENCE = 30  # seconds
WHOLE_FILES = {
    "pyodide": {
        "pyodide": "pyodide.mjs",
        "python-glue": "pyodide.asm.mjs",
        "python": "pyodide.asm.wasm",
        "standard-library": "python_stdlib.zip",
        "python-lock": "pyodide-lock.json",
    },
    "umap-js": {"umap": "lib/umap-js.min.js", "umap-licence": "LICENSE"},
    "plotly.js": {"plotly": "plotly-cartesian.min.js", "plotly-licence": "LICENSE"},
}
_UNUSED = re.compile(r"/(tests|f2py|include|_examples)/|/$|\.(pyi|pyd|pxd|c|a)$")


class Package(NamedTuple):
    name: str
    version: str
    licence: str
    url: str
    sha256: str
    part: str = ""


PACKAGES = [
    Package(name, **pin)
    for name, pin in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items()
]


def cache() -> Path:
    """With the Hugging Face cache, as UMAP's compiled code is."""
    from huggingface_hub.constants import HF_ASSETS_CACHE

    return Path(HF_ASSETS_CACHE, "encdec", "runtime")


def _certificates() -> ssl.SSLContext:
    """The system's authorities and certifi's, since Python on macOS comes with none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def fetch(package: Package, report: Callable[[str], object] = print) -> bytes:
    path, title = cache() / package.url.rpartition("/")[2], f"{package.name} {package.version}"
    if path.is_file() and hashlib.sha256(content := path.read_bytes()).hexdigest() == package.sha256:
        return content
    report(f"Fetching {title}")
    try:
        with urlopen(package.url, timeout=PATIENCE, context=_certificates()) as response:
            content = response.read()
        if hashlib.sha256(content).hexdigest() != package.sha256:
            raise OSError("what came has another checksum")
    except (OSError, HTTPException) as error:
        raise InputError(
            f"The site needs {title}, which could not be fetched ({getattr(error, 'reason', error)}). "
            f"Nothing was changed. Check the connection, or save {package.url} in {path.parent}."
        ) from error
    write_files(path.parent, {path.name: content})
    return content


def parts(report: Callable[[str], object]) -> tuple[dict[str, bytes], dict[str, dict[str, bytes]]]:
    """By the name of the part: those that are one file, and those that are files for Python's path."""
    whole, packed = dict[str, bytes](), dict[str, dict[str, bytes]]()
    for package in PACKAGES:
        content = io.BytesIO(fetch(package, report))
        if package.part:
            with zipfile.ZipFile(content) as wheel:
                used = (name for name in wheel.namelist() if not _UNUSED.search(name))
                packed.setdefault(package.part, {}).update({name: _member(wheel, name) for name in used})
            continue
        with tarfile.open(fileobj=content) as archive:
            for part, name in WHOLE_FILES[package.name].items():
                member = archive.extractfile(f"package/{name}")
                assert member is not None
                whole[part] = member.read()
    for script in ("umap", "plotly"):
        whole[script] += b"\n/*" + whole.pop(f"{script}-licence") + b"*/"  # a wheel has its own
    return whole, packed


def _member(wheel: zipfile.ZipFile, name: str) -> bytes:
    """Of Babel's thousand locales we read a few, and of the others only the names of their files."""
    unread = re.fullmatch(r"babel/locale-data/(.*)\.dat", name)
    return b"" if unread and unread[1] not in ("root", *NAMING_LOCALES) else wheel.read(name)


if __name__ == "__main__":
    for wanted in PACKAGES:
        fetch(wanted)

"""Files made for browsers to fetch: a map's unchanging points, and downloads."""

import hmac
import secrets
import shutil
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from encdec import InputError

from .recent import Room

MOST_BYTES = 500_000_000
MOST_FILES = 500


def address(path: Path) -> str:
    return f"gradio_api/file={quote(path.as_posix())}"


def write(path: Path, content: bytes) -> int:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.write_bytes(content)
    except OSError as error:
        with suppress(OSError):
            path.unlink()
        raise InputError(
            f"The server cannot save a file: {error.strerror}. Tell whoever runs the page."
        ) from error


class Files:
    """A temporary folder with names that cannot be guessed. The least recently used files make room."""

    def __init__(self) -> None:
        self._temporary = tempfile.TemporaryDirectory(prefix="encdec-")
        self.folder = Path(self._temporary.name).resolve()
        self._secret = secrets.token_bytes(16)
        self._sizes = Room[Path, int](MOST_FILES, MOST_BYTES, int, self._remove)
        self._lock = threading.Lock()
        self.removed = 0  # while this stays the same, every address given out still works

    def clear(self) -> None:
        self._temporary.cleanup()

    def read(self, published: str) -> bytes:
        """What is at an address that `publish` gave."""
        with self._lock:
            return next(path for path in self._sizes if address(path) == published).read_bytes()

    def publish(self, name: str, make: Callable[[], bytes], key: str | None = None) -> str:
        """The address of a file. Equal keys promise equal content, so it is made only once."""
        unique = hmac.digest(self._secret, f"{name} {key or secrets.token_hex()}".encode(), "sha256").hex()[
            :32
        ]
        path = self.folder / unique / name
        with self._lock:
            if self._sizes.get(path) is not None:
                return address(path)
        content = make()
        with self._lock:
            if path not in self._sizes:
                self._sizes[path] = write(path, content)
        return address(path)

    def _remove(self, path: Path, size: int) -> None:
        shutil.rmtree(path.parent, ignore_errors=True)
        self.removed += 1

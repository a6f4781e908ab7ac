"""Files made for browsers to fetch: a map's unchanging points, and downloads."""

import hmac
import secrets
import shutil
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from encdec import InputError

from .caches import BoundedCache

MOST_BYTES = 500_000_000
MOST_FILES = 500


class Published(NamedTuple):
    size: int
    address: str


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

    def __init__(
        self,
        give: Callable[[Path], str] = address,
        withdraw: Callable[[str], object] = lambda address: None,
        most_bytes: int = MOST_BYTES,
    ) -> None:
        """`give` is how the host makes an address for a new file, and `withdraw` how it takes one back."""
        self._give, self._withdraw = give, withdraw
        self._temporary = tempfile.TemporaryDirectory(prefix="encdec-")
        self.folder = Path(self._temporary.name).resolve()
        self._secret = secrets.token_bytes(16)
        self._kept = BoundedCache[Path, Published](
            MOST_FILES, most_bytes, lambda file: file.size, self._remove
        )
        self._lock = threading.Lock()
        self.removed = 0  # while this stays the same, every address given out still works

    def read(self, published: str) -> bytes:
        """What is at an address that `publish` gave."""
        with self._lock:
            return next(
                path for path, file in list(self._kept.items()) if file.address == published
            ).read_bytes()

    def publish(self, name: str, make: Callable[[], bytes], key: str | None = None) -> str:
        """The address of a file. Equal keys promise equal content, so it is made only once."""
        unique = hmac.digest(self._secret, f"{name} {key or secrets.token_hex()}".encode(), "sha256").hex()[
            :32
        ]
        path = self.folder / unique / name
        with self._lock:
            if path in self._kept:
                return self._kept[path].address
        content = make()
        with self._lock:
            if path not in self._kept:
                self._kept[path] = Published(write(path, content), self._give(path))
            return self._kept[path].address

    def _remove(self, path: Path, file: Published) -> None:
        self._withdraw(file.address)
        shutil.rmtree(path.parent, ignore_errors=True)
        self.removed += 1

"""A UMAP fit in a worker process, which can be watched and cancelled and cannot take its caller down."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from encdec.mapping.projection import STAGES, Fitting, UmapSettings, project

TIME_LIMIT = 20 * 60
_ONE_AT_A_TIME = threading.Lock()


class Fit(Fitting):
    """Starts at once, or when the fit before it ends."""

    remark = "A server's first fit also compiles UMAP, which can take minutes and is kept for later fits."

    def __init__(self, vectors: ArrayLike, settings: UmapSettings) -> None:
        super().__init__(settings)
        self.stage = "Waiting for another fit to finish"
        self._cancelled = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(np.asarray(vectors),), daemon=True)
        self._thread.start()

    def cancel(self) -> None:
        self._cancelled.set()
        self._thread.join()

    def wait(self, timeout: float | None = None) -> None:
        self._thread.join(timeout)

    def _run(self, vectors: np.ndarray) -> None:
        while not _ONE_AT_A_TIME.acquire(timeout=0.1):
            if self._cancelled.is_set():
                self.status = "cancelled"
                return
        try:
            with tempfile.TemporaryDirectory() as folder:
                self.status = self._supervise(vectors, Path(folder))
        except OSError as error:
            self.stage, self.status = str(error), "failed"
        finally:
            _ONE_AT_A_TIME.release()

    def _supervise(self, vectors: np.ndarray, folder: Path) -> Literal["done", "cancelled", "failed"]:
        self.stage = "Starting"
        np.save(folder / "vectors.npy", vectors)
        # One thread, so that the other cores keep answering. The path finds encdec where it is not installed.
        environment = os.environ | dict.fromkeys(
            ["OMP_NUM_THREADS", "NUMBA_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1"
        )
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
        # Not multiprocessing, whose worker would run the caller's script again, and with it `launch`.
        command = [sys.executable, "-P", "-m", __name__, str(folder), json.dumps(asdict(self.settings))]
        with (
            (folder / "log").open("w") as log,
            subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log, env=environment
            ) as worker,
        ):
            listener = threading.Thread(target=self._listen, args=(worker.stdout,), daemon=True)
            listener.start()
            deadline = time.monotonic() + TIME_LIMIT
            while worker.poll() is None and time.monotonic() < deadline and not self._cancelled.wait(0.1):
                pass
            unfinished = worker.poll() is None
            worker.kill()
            listener.join()
        if unfinished and self._cancelled.is_set():
            return "cancelled"
        if worker.returncode:
            said = ["The worker was stopped.", *(folder / "log").read_text(errors="replace").splitlines()]
            self.stage = f"It took more than {TIME_LIMIT // 60} minutes." if unfinished else said[-1]
            return "failed"
        with np.load(folder / "result.npz") as result:
            self.points, self.method = result["points"], str(result["method"])
        return "done"

    def _listen(self, lines: Iterable[bytes]) -> None:
        for line in lines:
            if (stage := line.decode(errors="replace").strip()) in STAGES:
                self.stage = stage


def _work(folder: Path, settings: UmapSettings) -> None:
    def report(stage: str) -> None:
        os.write(sys.stdout.fileno(), f"{stage}\n".encode())

    # By writing, because on Windows a thread that waits to read holds up the loading of scipy's libraries.
    def exit_with_parent() -> None:
        with suppress(OSError):
            while True:
                report("")
                time.sleep(1)
        os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)
    points, method = project(np.load(folder / "vectors.npy"), settings, report)
    np.savez(folder / "result.npz", points=points, method=method)


if __name__ == "__main__":
    _work(Path(sys.argv[1]), UmapSettings(**json.loads(sys.argv[2])))

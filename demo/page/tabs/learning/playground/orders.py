"""What the widget asks of the host. A run moves only while it is asked to, so it stops when its visitor leaves."""

import io
import time
import zipfile
from collections.abc import Mapping
from typing import Any

from encdec import InputError
from encdec.base.config import check_integer, check_number
from encdec.playground.limits import MOST_STEPS

from ....scene import Scene
from ....shared import TRAINED
from .adoption import TrainedShared
from .choices import Choices
from .frames import Watched

LONGEST_STRETCH = (
    0.15  # seconds of training for one frame. The widget asks for less if frames come too seldom
)
FOLDER = "playground-model"


def answer(scene: Scene, order: Mapping[str, Any]) -> dict[str, Any]:
    """An order names its run, or none for a new one, and what to `do`: "train", "use" or "download"."""
    runs, key = scene.shared.visitors.runs, str(order.get("run") or "")
    if not key:
        key = runs.add(Watched(Choices.of(scene).start()))
    watched = runs.get(key)
    if watched is None:
        return {
            "gone": True,
            "fault": f"This run is gone: {runs.why_gone(key)}. Press Play to start it again.",
        }
    own = str(order.get("own") or "").encode(errors="replace").decode()
    match order.get("do"):
        case "train":
            since, until = (
                check_integer(name, order.get(name), 0, MOST_STEPS) for name in ("since", "until")
            )
            seconds = check_number("seconds", order.get("seconds"), 0, LONGEST_STRETCH)
            _train(watched, until, seconds)
            return {"run": key, "frame": watched.frame(own, since)}
        case "use":
            return {"run": key, "set": _use(scene, watched, own)}
        case "download":
            return {
                "run": key,
                "download": scene.shared.files.publish(f"{FOLDER}.zip", lambda: _zipped(watched)),
            }
    raise InputError("The Playground has no such order. Reload the page.")


def _train(watched: Watched, until: int, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while watched.playground.steps < until:
        watched.playground.train(1)
        if time.monotonic() > deadline:
            return


def _use(scene: Scene, watched: Watched, own: str) -> dict[str, Any]:
    """The changes that put the network, as it now stands, in the page's other views."""
    text = watched.readable(own)
    key = scene.shared.visitors.models.add(TrainedShared(scene.shared, watched.playground, text))
    # The Network view draws only the 2014 design.
    view = "network" if watched.playground.config.architecture == "cho" else "candidates"
    return {"task": TRAINED + key, "tab": view, "text": text}


def _zipped(watched: Watched) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, file in watched.playground.files().items():
            archive.writestr(f"{FOLDER}/{name}", file)
    return content.getvalue()

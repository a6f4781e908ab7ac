"""All the page's settings, and how a visitor's changes lead from one state of them to the next."""

import re
from collections.abc import Mapping
from typing import Any

from encdec import InputError

from . import settings, work
from .article import page as article
from .guide import dock
from .resources.results import LONGEST_OUTPUT
from .settings import SEARCH
from .shared import BUNDLED_TASKS, TRAINED, WORDS, Shared
from .tabs import PLACES, VIEWS

State = dict[str, Any]  # values by their settings' keys

MOST_ASIDE = 6  # models whose lists are kept
_ACROSS_TASKS = ("tab", "guide", "gloss", "beam")


def _check_task(value: Any) -> str:
    known = (WORDS, *BUNDLED_TASKS)
    if not isinstance(value, str) or not (value in known or re.fullmatch(f"{TRAINED}[0-9a-f]{{40}}", value)):
        raise InputError(f"task must be one of: {', '.join(known)}.")
    return value


def _check_aside(value: Any) -> dict[str, State]:
    if not isinstance(value, dict):
        raise InputError("aside is not for a link to set.")
    return {
        _check_task(task): {key: SETTINGS[key].check(own[key]) for key in _OWN if key in own}
        for task, own in list(value.items())[-MOST_ASIDE:]
        if isinstance(own, dict)
    }


def _check_tab(value: Any) -> str:
    if not isinstance(value, str) or value not in PLACES:
        raise InputError(f"tab must be one of: {', '.join(VIEWS)}.")
    return PLACES[value]["tab"]


def _store(key: str) -> settings.Setting:
    """A private setting that holds other settings' values for later."""

    def check(value: Any) -> State:
        if not isinstance(value, dict):
            raise InputError(f"{key} is not for a link to set.")
        return {name: SETTINGS[name].check(value[name]) for name in _STORABLE if name in value}

    return settings.Setting(key, {}, check, private=True)


SETTINGS = {
    setting.key: setting
    for setting in (
        settings.text("text", phrase=True),
        settings.Setting("tab", next(iter(VIEWS)), _check_tab),
        settings.numbers("prefix", LONGEST_OUTPUT - 10, outdated_by=("text",)),
        settings.whole("candidate", 0, 0, 49, outdated_by=("text", "beam", "penalty", "prefix")),
        *SEARCH,
        dock.SETTING,
        article.SETTING,
        settings.choice("gloss", "A gloss under each word", {"on": "Show", "off": "Hide"}),
        settings.Setting("task", WORDS, _check_task),
        # A visitor's lists belong to one model. Those of another are set aside until it is back.
        settings.Setting("owner", WORDS, _check_task, private=True),
        settings.Setting("aside", {}, _check_aside, private=True),
        _store("left"),  # the page of the first model, as the visitor left it for another or for the guide
        _store("shelf"),  # see work.py
        *(setting for view in VIEWS.values() for setting in view.settings),
    )
}
_STORABLE = [key for key in SETTINGS if key not in ("owner", "aside", "left", "shelf")]
# Those that name a visitor's own lists, sheets and concepts.
_OWN = [key for key in _STORABLE if SETTINGS[key].private]
_MADE = [key for key, setting in SETTINGS.items() if setting.made]
_DEFAULTS = {key: setting.default for key, setting in SETTINGS.items()}


def defaults_of(shared: Shared) -> State:
    """The state in which a model's page opens."""
    return _DEFAULTS | shared.examples.defaults


def has_visitors_data(values: Mapping[str, Any]) -> bool:
    """Whether any of these settings names something of the visitor's own."""
    return any(values[key] != _DEFAULTS[key] for key in _OWN if key in values)


def apply_changes(home: Shared, now: State, asked: Mapping[str, Any]) -> tuple[State, list[str]]:
    """The next state, and why each refused change was refused."""
    changes, faults = _checked(home, asked)
    if _opens_a_step(now, changes):
        changes = _implied_by_step(home, now, changes) | changes
    elif _switches_task(now, changes):
        changes = _implied_by_task(home, now, changes["task"]) | changes
    elif _changes_phrase(now, changes):
        now = now | _implied_by_phrase(home, now, changes["text"])

    task = changes.get("task") or now["task"]
    shared = home.for_task(task)
    if max(changes.get("prefix", ()), default=0) >= len(shared.translator.target_tokenizer):
        faults.append("The forced start has a token that this model does not.")
        del changes["prefix"]

    defaults, state = defaults_of(shared), dict(now)
    for key in _outdated(now, changes):
        state[key] = defaults[key]
    state.update(changes)
    if state["owner"] != state["task"]:
        _exchange_visitors_data(state, defaults)
    return state, faults


def starting_state(home: Shared, step: int, task: str | None = None) -> State:
    """All that a link can hold, as a step of the guide sets it, or step 0. Another task keeps only its view."""
    shown: State = {}
    if step:
        shown, _ = _checked(home, home.guide[step - 1].settings)
        if home.guide[step - 1].target == "rivals":  # which are drawn with the numbers
            shown.setdefault("details", 1)
    steps_task: str = shown.get("task", WORDS)
    task = task or steps_task
    if task != steps_task:
        shown = {key: shown[key] for key in _ACROSS_TASKS if key in shown}
    start = defaults_of(home.for_task(task))
    start.update(shown, guide=step, task=task)
    return {key: value for key, value in start.items() if not SETTINGS[key].private}


def _checked(home: Shared, asked: Mapping[str, Any]) -> tuple[State, list[str]]:
    """The changes that are allowed, and a fault for each other. A key that is no setting is passed over."""
    changes, faults = {}, []
    section = PLACES.get(str(asked.get("tab")), {})
    for key, value in {**section, **asked}.items():
        if key in SETTINGS:
            try:
                checked = SETTINGS[key].check(value)
                if key == "task":
                    home.for_task(checked)  # which refuses one that is gone
                changes[key] = checked
            except InputError as error:
                faults.append(str(error))
    if changes.get("guide") and changes["guide"] > len(home.guide):
        faults.append(f"The guide has no step {changes['guide']}: it has {len(home.guide)}.")
        del changes["guide"]
    return changes, faults


def _opens_a_step(now: State, changes: State) -> bool:
    return changes.get("guide", 0) not in (0, now["guide"])


def _switches_task(now: State, changes: State) -> bool:
    return changes.get("task", now["task"]) != now["task"]


def _changes_phrase(now: State, changes: State) -> bool:
    return "text" in changes and changes["text"].split() != now["text"].split()


def _implied_by_step(home: Shared, now: State, changes: State) -> State:
    """A step sets the whole state. It keeps the visitor's phrase if it has none, and a gloss that they turned off."""
    implied = starting_state(home, changes["guide"], changes.get("task"))
    if not implied["text"]:
        implied["text"] = now["text"]
    if now["gloss"] == "off":
        implied["gloss"] = "off"
    return implied | _page_left(home, now)


def _implied_by_task(home: Shared, now: State, task: str) -> State:
    """Another model starts afresh, and the first is as the visitor left it. The view stays."""
    implied = starting_state(home, 0, task)
    if task == WORDS:
        implied |= now["left"]
    for key, setting in SETTINGS.items():
        if key in _ACROSS_TASKS or setting.across_tasks:
            implied[key] = now[key]
    return implied | _page_left(home, now)


def _page_left(home: Shared, now: State) -> State:
    """The store of the page that a switch or the guide takes the visitor from. A step of the guide is not theirs."""
    if now["guide"] or now["task"] != WORDS:
        return {}
    start = starting_state(home, 0)
    return {"left": {key: now[key] for key in start if now[key] != start[key]}}


def _implied_by_phrase(home: Shared, now: State, text: str) -> State:
    """The visitor's work, if it is for this phrase, and the shelf that keeps it."""
    defaults = defaults_of(home.for_task(now["task"]))
    made = {key: now[key] for key in _MADE if now[key] != defaults[key]}
    shelf = work.shelved(now["shelf"], now["text"], made)
    implied = {key: defaults[key] for key in _MADE}
    if work.is_edit(text, shelf):
        implied |= work.on(shelf)
    return implied | {"shelf": shelf}


def _outdated(now: State, changes: State) -> list[str]:
    """The settings that these changes send back to their defaults."""
    changed = {key for key, value in changes.items() if value != now[key]}
    if not _changes_phrase(now, changes):
        changed.discard("text")
    return [key for key, setting in SETTINGS.items() if changed.intersection(setting.outdated_by)]


def _exchange_visitors_data(state: State, defaults: State) -> None:
    """Set aside what the visitor has made with the model that they leave, and bring back what was set aside."""
    leaving = {key: state[key] for key in _OWN if state[key] != defaults[key]}
    aside = dict(state["aside"])
    returning = aside.pop(state["task"], {})
    for key in _OWN:
        state[key] = returning.get(key, defaults[key])
    if leaving:
        aside[state["owner"]] = leaving
    state["aside"] = aside
    state["owner"] = state["task"]

"""The training loop."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

import torch

from encdec.base.errors import InputError
from encdec.engines.pytorch import checkpoint
from encdec.engines.pytorch.devices import check_device, fit_threads, has_bfloat16, repeatable
from encdec.evaluation import calibration, evaluate
from encdec.store.records import TRAINING, write_record
from encdec.training import divergence, learning, schedule, start
from encdec.training.data.mix import Mix, Report
from encdec.training.data.shards import vocabulary_mark
from encdec.training.folder import claim
from encdec.training.process_group import ProcessGroup, join
from encdec.training.processor import keep_freed_memory, without_denormals
from encdec.training.recipe import Recipe
from encdec.training.record import training_record
from encdec.training.schedule import Position
from encdec.training.state import FOLDER, LATEST, PLATEAU, State
from encdec.training.steps import Steps, check_steps, recipe_steps

MEASURING_SHARE = 0.05  # dev measurements are skipped where they would take more than this share of the time


def train(
    mix: Mix,
    recipe: Recipe,
    out: Path,
    *,
    start_from: Path | None = None,
    resume: bool = False,
    overwrite: bool = False,
    device: str = "cpu",
    save_every: float = 180.0,
    report: Report = print,
    on_step: Callable[[float, Position], None] = lambda used, position: None,
    steps: Callable[[State, Mix, ProcessGroup], Steps] = recipe_steps,
) -> None:
    """Train a model into the folder `out`, saving resumable state every `save_every` seconds.

    With `start_from`, it goes on from the weights and vocabularies of the model in that folder.
    Of several processes, the leader alone writes. Ctrl-C saves the state, then raises KeyboardInterrupt.
    """
    if recipe.blend and not start_from:
        raise InputError("The recipe's blend needs the model that the run began from. Pass --start-from.")
    keep_freed_memory()
    fit_threads()
    with claim(out, resume, overwrite), join(check_device(device)) as processes, without_denormals():
        if recipe.mixed_precision and not has_bfloat16(processes.device):
            report(f"This {processes.device} has no bfloat16 arithmetic, so training runs in float32.")
            recipe = replace(recipe, mixed_precision=False)
        if resume:
            state = start.resumed(mix, recipe, out, processes.device, report, start_from)
        else:
            state = start.fresh(mix, recipe, processes.device, report, start_from)
        check_steps(state.recipe, processes, from_scratch=not state.earlier)
        watched = learning.Watched.of(mix, state.checkpoint.model.config.languages[0])
        # Nothing is written until every process has looked at the folder.
        saved = state.checkpoint
        processes.check_same((state.data, vocabulary_mark(saved.source, saved.target), state.position.step))
        if processes.is_leader and not resume:
            learning.begin(state, watched, start_from)
            state.save(out / FOLDER / LATEST)
            (out / FOLDER / PLATEAU).unlink(missing_ok=True)
        # The quick step is a CUDA graph, and some of PyTorch's repeatable operations cannot be captured in one.
        with nullcontext() if state.recipe.staircase_pairs else repeatable(processes.device):
            taken = steps(state, mix, processes)
            _run(state, mix, taken, watched, out, processes, save_every, report, on_step)
        if processes.is_leader:
            if recipe.blend and start_from:
                start.blend(state, start_from)
            checkpoint.save(state.checkpoint, out, recipe.precision)
            write_record(out, TRAINING, training_record(state, mix, processes))
            learning.write(state, watched, out)


def _run(
    state: State,
    mix: Mix,
    steps: Steps,
    watched: learning.Watched,
    out: Path,
    processes: ProcessGroup,
    save_every: float,
    report: Report,
    on_step: Callable[[float, Position], None],
) -> None:
    recipe, position, budget, losses = state.recipe, state.position, state.budget, state.losses
    saved_at, measure_after, measured = time.monotonic(), 0.0, budget.used(position)
    with _stop_requests() as stop:
        while (used := budget.used(position)) < 1:
            began = time.monotonic()
            for group in state.optimiser.param_groups:
                group["lr"] = schedule.learning_rate(recipe, position.step, used) * group["factor"]
            # Dropout is seeded by the step, so that no generator state has to be saved.
            torch.manual_seed((recipe.seed * 10**9 + position.step) * processes.size + processes.rank)
            loss, tokens = steps.take()
            losses.append(loss)
            divergence.check_loss(state, loss)
            seconds, stopping = processes.broadcast((time.monotonic() - began, stop.is_set()))
            position.step += 1
            position.seconds += seconds
            position.tokens += tokens

            was, used = used, budget.used(position)
            if processes.is_leader:
                due = (
                    int(used * recipe.measurements) > int(measured * recipe.measurements)
                    and position.seconds >= measure_after
                )
                cools = schedule.cooling(recipe, used) and not schedule.cooling(recipe, was)
                saves = stopping or used == 1 or time.monotonic() - saved_at > save_every
                pictures = used < 1 and learning.is_due(state)
                if due or cools or saves or pictures:
                    divergence.check_weights(state, steps.sample)
                if pictures:
                    learning.observe(state, watched)
                if due or used == 1:
                    began = time.monotonic()
                    _measure(state, mix, sum(losses) / len(losses), report)
                    measure_after = position.seconds + (time.monotonic() - began) / MEASURING_SHARE
                    measured = used
                    losses.clear()
                if cools:
                    state.save(out / FOLDER / PLATEAU)
                if saves:
                    state.save(out / FOLDER / LATEST)
                    saved_at = time.monotonic()
                on_step(used, position)
            if stopping:
                report(f"Stopped at step {position.step:,} and saved. Continue with --resume.")
                raise KeyboardInterrupt


def _measure(state: State, mix: Mix, train_loss: float, report: Report) -> None:
    position = state.position
    translator = state.checkpoint.translator()
    loss, scores = calibration(translator, mix.dev).loss, evaluate(translator, mix.dev, beam_size=1)
    shown = f"chrF {scores.chrf:.1f}" if scores.bleu_note else f"BLEU {scores.bleu:.1f}"
    position.history.append(
        {
            "step": position.step,
            "minutes": round(position.seconds / 60, 2),
            "tokens": position.tokens,
            "train_loss": round(train_loss, 4),
            "dev_loss": round(loss, 4),
            "dev_chrf": round(scores.chrf, 2),
            "dev_exact": round(scores.exact, 4),
            **({} if scores.bleu_note else {"dev_bleu": round(scores.bleu, 2)}),
        }
    )
    report(
        f"step {position.step:,}, {position.seconds / 60:.1f} min, {position.tokens / position.seconds:,.0f} tokens/s: "
        f"train loss {train_loss:.3f}, dev loss {loss:.3f}, dev {shown}, exact {scores.exact:.1%} (greedy)"
    )


@contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    """Turn Ctrl-C and `kill` into a request to stop after the step, so that no update is half applied."""
    stop = threading.Event()
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    previous = {number: signal.signal(number, lambda *_: stop.set()) for number in numbers}
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)

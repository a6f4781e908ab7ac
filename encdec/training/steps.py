"""Where a run's batches come from. The loop asks for one step at a time."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from encdec.base.errors import InputError
from encdec.training import schedule
from encdec.training.data.mix import Mix, epoch_batches
from encdec.training.data.shards import Example
from encdec.training.gpu.staircase import Staircase
from encdec.training.loss import Objective
from encdec.training.optimiser import take_step
from encdec.training.process_group import ProcessGroup
from encdec.training.recipe import Recipe
from encdec.training.state import State
from encdec.training.tied_embeddings import TiedEmbeddings


class Steps(Protocol):
    sample: Sequence[Example]  # some training pairs, to check the weights on

    def take(self) -> tuple[float, int]:
        """Update the weights on the next batch. Returns its loss per token, and its target tokens."""


def check_steps(recipe: Recipe, processes: ProcessGroup, from_scratch: bool) -> None:
    """Refuse, before anything is saved, settings that the recipe's steps could not honour."""
    if recipe.staircase_pairs and (processes.size > 1 or processes.device == "mps"):
        raise InputError("A recipe with staircase_pairs runs in one process, on cuda or cpu.")
    if recipe.joint_vocabulary and from_scratch and recipe.source_embedding_rate != 1:
        raise InputError("A joint_vocabulary ties the two embeddings, so it needs source_embedding_rate = 1.")


def recipe_steps(state: State, mix: Mix, processes: ProcessGroup) -> Steps:
    """The kind of steps that the run's recipe asks for."""
    if state.recipe.staircase_pairs:
        return Staircase(state, mix, processes)
    return Epochs(state, mix, processes)


class Epochs:
    """Every pair in turn, in batches of similar length."""

    def __init__(self, state: State, mix: Mix, processes: ProcessGroup) -> None:
        self.state, self.processes, self.batches = state, processes, batches(state, mix)
        self.tied = TiedEmbeddings(state)
        self.own = Objective(state.checkpoint.model)
        self.objective = processes.distribute(self.own)
        self.sample: Sequence[Example] = []

    def take(self) -> tuple[float, int]:
        state, processes, recipe = self.state, self.processes, self.state.recipe
        batch = self.sample = next(self.batches)
        smoothing = 0.0 if state.position.finishing else recipe.label_smoothing
        self.own.pieces = None if state.position.finishing else recipe.softmax_pieces
        loss = take_step(
            self.objective.train(),
            state.optimiser,
            batch,
            recipe,
            smoothing,
            processes.rank,
            processes.size,
            self.tied.add_gradients,
        )
        return loss, sum(len(target) for _, target in batch)


def batches(state: State, mix: Mix) -> Iterator[list[Example]]:
    """Batches from the state's position onwards, keeping that position up to date."""
    position, saved = state.position, state.checkpoint
    epoch: list[list[Example]] = []
    while True:
        finishing = schedule.finishing(state.recipe, state.budget.used(position))
        if finishing != position.finishing or (epoch and position.batch >= len(epoch)):
            position.epoch, position.batch, position.finishing, epoch = position.epoch + 1, 0, finishing, []
        if not epoch:
            epoch = epoch_batches(mix, state.recipe, saved.source, saved.target, position.epoch, finishing)
            continue
        position.batch += 1
        yield epoch[position.batch - 1]

"""The processes that share a run: one, or as many as `torchrun` started."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar, cast

import torch
import torch.distributed as distributed
from torch import nn

from encdec.base.errors import InputError
from encdec.engines.pytorch.devices import as_current

T = TypeVar("T")


@dataclass(frozen=True)
class ProcessGroup:
    """One process's view of the group: its device, its rank, and how many processes there are."""

    device: str
    rank: int = 0
    size: int = 1

    @property
    def is_leader(self) -> bool:
        """The leader alone measures, reports and writes files."""
        return self.rank == 0

    def broadcast(self, value: T) -> T:
        """The leader's value, in every process."""
        if self.size == 1:
            return value
        box: list[object] = [value]
        distributed.broadcast_object_list(box)
        return cast(T, box[0])

    def from_leader(self, make: Callable[[], T]) -> T:
        """What the leader alone makes, or its refusal, in every process."""
        made: T | InputError | None = None
        try:
            if self.is_leader:
                made = make()
        except InputError as error:
            if self.size == 1:
                raise
            made = InputError(str(error))
        made = self.broadcast(made)
        if isinstance(made, InputError):
            raise made
        return cast(T, made)

    def check_same(self, fingerprint: object) -> None:
        """Refuse to go on unless every process gives the same fingerprint."""
        found = [fingerprint] * self.size
        if self.size > 1:
            distributed.all_gather_object(found, fingerprint)
        if odd := [rank for rank, other in enumerate(found) if other != found[0]]:
            raise InputError(
                f"Process {odd[0]} has other pairs, vocabularies or saved state than the first. "
                "Give every machine the same files and the same version of encdec."
            )

    def distribute(self, module: nn.Module) -> nn.Module:
        """The module, with its gradients averaged over the processes."""
        if self.size == 1:
            return module
        return nn.parallel.DistributedDataParallel(module)


def is_leader() -> bool:
    """As `ProcessGroup.is_leader`, before the processes have joined."""
    return os.environ.get("RANK", "0") == "0"


@contextmanager
def join(device: str) -> Iterator[ProcessGroup]:
    """Join the other processes that `torchrun` started, if any, each on a card of its own, made the current one."""
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        with as_current(device):
            yield ProcessGroup(device)
        return
    if device.startswith("cuda:") and int(os.environ.get("LOCAL_WORLD_SIZE", "1")) > 1:
        raise InputError(f"--device {device} would put every process on one card. Pass --device cuda.")
    if device == "cuda":
        device = f"cuda:{os.environ.get('LOCAL_RANK', '0')}"
    if distributed.is_initialized():
        yield ProcessGroup(device, distributed.get_rank(), distributed.get_world_size())
        return
    if device.startswith("cuda"):
        torch.cuda.set_device(device)
    # The others wait while the leader reads and aligns the corpus.
    distributed.init_process_group(
        "nccl" if device.startswith("cuda") else "gloo", timeout=timedelta(hours=6)
    )
    try:
        yield ProcessGroup(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()

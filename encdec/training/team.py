"""The processes that share a run: one, or as many as `torchrun` started."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar, cast

import torch
import torch.distributed as distributed
from torch import nn

T = TypeVar("T")


@dataclass(frozen=True)
class Team:
    device: str
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        """The leader alone measures, reports and writes files."""
        return self.rank == 0

    def agree(self, value: T) -> T:
        """The leader's value, in every process."""
        if self.size == 1:
            return value
        box: list[object] = [value]
        distributed.broadcast_object_list(box)
        return cast(T, box[0])

    def share(self, module: nn.Module) -> nn.Module:
        return module if self.size == 1 else nn.parallel.DistributedDataParallel(module)


def is_leader() -> bool:
    """As `Team.leads`, before the team has met."""
    return os.environ.get("RANK", "0") == "0"


@contextmanager
def join(device: str) -> Iterator[Team]:
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        yield Team(device)
        return
    if device == "cuda":
        device = f"cuda:{os.environ.get('LOCAL_RANK', '0')}"
        torch.cuda.set_device(device)
    distributed.init_process_group("nccl" if device.startswith("cuda") else "gloo")
    try:
        yield Team(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()

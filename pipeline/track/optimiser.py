"""The training loop that both models use."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from pipeline.progress import progress

Example = TypeVar("Example")
_FEWEST_STEPS = 300  # a small corpus needs more passes


def minimise(
    model: nn.Module,
    loss: Callable[[Example], Tensor],
    examples: Sequence[Example],
    *,
    groups: list[dict[str, Any]],
    passes: int,
    description: str,
) -> None:
    """AdamW, one example a step, with a rate that warms up and then falls to zero. Leaves the model ready for use."""
    passes = max(passes, -(-_FEWEST_STEPS // len(examples)))
    order = [index for _ in range(passes) for index in torch.randperm(len(examples)).tolist()]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 60, 1 - step / len(order)))
    model.train()
    for index in progress(order, total=len(order), unit="step", description=description):
        optimiser.zero_grad()
        loss(examples[index]).backward()
        optimiser.step()
        schedule.step()
    model.eval()

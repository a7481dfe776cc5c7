"""The same layers on torch, and the training loop that both models use."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

from pipeline.progress import progress
from pipeline.track.network import Network

Example = TypeVar("Example")
_FEWEST_STEPS = 300  # a small corpus needs more passes


class Trainable(Network):
    """Each weight is made when it is first asked for, so a model states its shapes once."""

    xp = torch

    def __init__(self) -> None:
        torch.manual_seed(0)
        super().__init__({})

    def trained(self) -> Network:
        return Network({name: weights.detach().numpy() for name, weights in self.weights.items()})

    def table(self, name: str, *shape: int) -> Tensor:
        if name not in self.weights:
            self.weights[name] = torch.zeros(shape, requires_grad=True)
        return self.weights[name]

    def linear(self, name: str, values: Tensor, width: int, *, bias: bool = True) -> Tensor:
        if f"{name}.weight" not in self.weights:
            self.weights |= dict(torch.nn.Linear(values.shape[-1], width, bias).named_parameters(name))
        return super().linear(name, values, width, bias=bias)

    def has(self, name: str) -> bool:
        return True

    def rows(self, values: Tensor, indices: np.ndarray) -> Tensor:
        return values.index_select(0, torch.from_numpy(indices.ravel())).view(*indices.shape, *values.shape[1:])

    def log_softmax(self, scores: Tensor) -> Tensor:
        return scores.log_softmax(-1)

    def dropped(self, values: Tensor, rate: float) -> Tensor:
        """Dropout. On a processor, torch's own spends longer drawing its mask than the layers take."""
        noise = torch.rand(sum(values.shape) * 8 + 64)
        rows, columns = values.shape
        masks = ((noise > rate) / (1 - rate)).unfold(0, columns, 1)
        return values * masks[torch.randint(len(masks), (rows,))]

    def constant(self, values: Tensor) -> Tensor:
        return values.detach()

    def relu(self, values: Tensor) -> Tensor:
        return values.relu()

    def minimise(
        self,
        loss: Callable[[Example], Tensor],
        examples: Sequence[Example],
        *,
        settings: Callable[[str], dict[str, Any]],
        passes: int,
        description: str,
    ) -> None:
        """AdamW, one example a step, with a rate that warms up and then falls to zero. `settings` are by weight."""
        loss(examples[0])  # makes the weights
        passes = max(passes, -(-_FEWEST_STEPS // len(examples)))
        order = [index for _ in range(passes) for index in torch.randperm(len(examples)).tolist()]
        groups = [{"params": [weights], **settings(name)} for name, weights in self.weights.items()]
        optimiser = torch.optim.AdamW(groups, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda at: min((at + 1) / 60, 1 - at / len(order)))
        for index in progress(order, total=len(order), unit="step", description=description):
            optimiser.zero_grad()
            loss(examples[index]).backward()
            optimiser.step()
            schedule.step()

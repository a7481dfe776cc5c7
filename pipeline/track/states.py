"""How both models take in the transformer's states."""

import numpy as np
import torch
from torch import Tensor, nn

STATE_WIDTH = 768


def standardised(states: np.ndarray) -> Tensor:
    """A few of BERT's dimensions are many times larger than the rest, and would swamp them."""
    return torch.from_numpy(states).float().clamp(-3, 3)


def dropped(values: Tensor, rate: float, training: bool) -> Tensor:
    """Dropout. On a processor, torch's own spends longer drawing its mask than the layers take."""
    if not training:
        return values
    noise = torch.rand(sum(values.shape) * 8 + 64)
    rows, columns = values.shape
    masks = ((noise > rate) / (1 - rate)).unfold(0, columns, 1)
    return values * masks[torch.randint(len(masks), (rows,))]


class Register(nn.Module):
    """The kind of text, as two numbers read from its mean state. Fiction and news follow different conventions."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.read = nn.Linear(STATE_WIDTH, 2)
        self.spread = nn.Linear(2, width, bias=False)

    def forward(self, mean_state: Tensor) -> Tensor:
        return self.spread(torch.tanh(self.read(mean_state)))

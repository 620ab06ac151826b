"""An LSTM in one or both directions that padding never reaches."""

import torch
from torch import Tensor, nn


class MaskedLstm(nn.Module):
    def __init__(self, width: int, hidden: int, *, both_ways: bool) -> None:
        super().__init__()
        self.ahead = nn.LSTM(width, hidden, batch_first=True)
        self.back = nn.LSTM(width, hidden, batch_first=True) if both_ways else None
        self.width = hidden * (2 if both_ways else 1)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """[batch, position, width] to [batch, position, self.width]."""
        ahead: Tensor = self.ahead(states)[0]
        if self.back is None:
            return ahead
        # Packed sequences would do this, but they miss the processor's fused LSTM kernel.
        places = torch.arange(mask.numel(), device=mask.device).view_as(mask)
        first, lengths = places[:, :1], mask.long().sum(1, keepdim=True)
        mirror = torch.where(mask, 2 * first + lengths - 1 - places, places)
        back = self.back(_reordered(states, mirror))[0]
        return torch.cat([ahead, _reordered(back, mirror)], -1)


def _reordered(states: Tensor, places: Tensor) -> Tensor:
    return states.flatten(0, 1).index_select(0, places.flatten()).view_as(states)

"""The training loop that the convolutional networks share."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor, nn

from paraph.training.locator.unet import Unet

Report = Callable[[str], None]

_RATE = 6e-3
#: From this share of the steps on, batch normalisation uses the statistics that checks will use.
_SETTLED = 0.85


def fit(network: Unet, losses: Iterator[Tensor], steps: int, report: Report) -> Unet:
    """`losses` runs the network on batch after batch, and yields the parts of each one's loss."""
    network.to(memory_format=torch.channels_last)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    recent = []
    for step in range(1, steps + 1):
        done = step / steps
        optimizer.param_groups[0]["lr"] = _RATE * min(done / 0.03, 1.005 - done)
        network.train(done < _SETTLED)
        parts = next(losses)
        optimizer.zero_grad()
        torch.autograd.backward(parts.sum())
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        recent.append(parts.detach().numpy())
        if step % 500 == 0:
            report(f"step {step} of {steps}: loss {np.mean(recent[-500:], axis=0).round(4)}")
    network.eval()
    return network


def batch(inputs: list[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.stack(inputs)).contiguous(memory_format=torch.channels_last)

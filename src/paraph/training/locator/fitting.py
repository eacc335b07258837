"""The training loop that the convolutional networks share."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor, nn

from paraph.training.locator.unet import Unet

Report = Callable[[str], None]

_RATE, _DECAY = 3e-3, 0.03
#: From this share of the steps on, batch normalisation uses the statistics that checks will use.
_SETTLED = 0.9


def fit(network: Unet, losses: Iterator[Tensor], steps: int, report: Report) -> Unet:
    """`losses` runs the network on batch after batch, and yields the parts of each one's loss."""
    network.to(memory_format=torch.channels_last)
    # Muon learns the inner kernels in far fewer steps than Adam, but takes only matrices.
    kernels = [each for each in network.parameters() if each.shape[2:] == (3, 3)]
    matrices = [_as_matrix(each.detach()) for each in kernels]
    rest = [each for each in network.parameters() if each.shape[2:] != (3, 3)]
    optimizers = (
        torch.optim.Muon(matrices, weight_decay=_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, weight_decay=_DECAY, fused=True),
    )
    has_halves = torch.cpu.get_capabilities().get("avx512_bf16", False)
    recent = []
    for step in range(1, steps + 1):
        done = step / steps
        network.train(done < _SETTLED)
        with torch.autocast("cpu", enabled=has_halves):
            parts = next(losses)
        network.zero_grad()
        torch.autograd.backward(parts.sum())
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for matrix, kernel in zip(matrices, kernels, strict=True):
            assert kernel.grad is not None
            matrix.grad = _as_matrix(kernel.grad)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = _RATE * min(done / 0.02, 1.005 - done)
            optimizer.step()
        recent.append(parts.detach().numpy())
        if step % 500 == 0:
            report(f"step {step} of {steps}: loss {np.mean(recent[-500:], axis=0).round(4)}")
    network.eval()
    return network


def _as_matrix(kernel: Tensor) -> Tensor:
    """A view of a kernel that is stored channels last, with a row for each output."""
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)


def batch(inputs: list[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.stack(inputs)).contiguous(memory_format=torch.channels_last)

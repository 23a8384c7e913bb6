"""The optimizer that the PyTorch networks share."""

from collections.abc import Iterable

import torch

from sewir.models.pretrained import device
from sewir.training.data.examples import learning_rate

_WARM_UP = 0.06


class Descent:
    def __init__(self, *groups: tuple[Iterable[torch.nn.Parameter], float]) -> None:
        """Each group of weights comes with its highest learning rate."""
        settings = [{"params": [*weights], "peak": peak} for weights, peak in groups]
        self._optimizer = torch.optim.AdamW(settings, betas=(0.9, 0.98), eps=1e-6, fused=device().type == "cuda")

    def step(self, loss: torch.Tensor, done: float) -> None:
        torch.autograd.backward(loss)
        groups = self._optimizer.param_groups
        torch.nn.utils.clip_grad_norm_([weights for group in groups for weights in group["params"]], 1)
        for group in groups:
            group["lr"] = learning_rate(group["peak"], done, _WARM_UP)
        self._optimizer.step()
        self._optimizer.zero_grad()

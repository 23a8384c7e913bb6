"""Trains the best tier's adapter: a change of low rank to each of an encoder's matrices (LoRA), and the heads."""

from pathlib import Path

import torch
from safetensors.torch import save_file

from sewir.models.bases import base_folder
from sewir.models.pretrained import DOWN, FINGERPRINT, SCALE, UP, PretrainedTagger, load_base
from sewir.training.data.course import Course
from sewir.training.data.examples import Epochs, Report
from sewir.training.pretrained.tuning import tune
from sewir.training.recipe import PretrainedVoter


class _LowRank(torch.nn.Module):
    def __init__(self, matrix: torch.Tensor, rank: int) -> None:
        super().__init__()
        outputs, inputs = matrix.shape
        self.down = torch.nn.Parameter(torch.randn(rank, inputs, device=matrix.device) * inputs**-0.5)
        self.up = torch.nn.Parameter(torch.zeros(rank, outputs, device=matrix.device))

    def forward(self, layer: torch.nn.Module, inputs: tuple[torch.Tensor], outputs: torch.Tensor) -> torch.Tensor:
        return outputs + inputs[0] @ self.down.T @ self.up


def train_adapter(settings: PretrainedVoter, course: Course, path: Path, report: Report) -> Epochs:
    torch.manual_seed(course.seed)
    folder = base_folder(settings.base)
    encoder = load_base(folder).requires_grad_(False)
    tagger = PretrainedTagger(encoder, folder, 1 + 2 * len(course.recipe.tagger.types))
    changes = {}
    for name, layer in [*encoder.named_modules(prefix="encoder")]:
        if isinstance(layer, torch.nn.Linear) and "pooler" not in name:
            changes[f"{name}.weight"] = change = _LowRank(layer.weight, settings.rank)
            layer.add_module("change", change)
            layer.register_forward_hook(change)
    entities = course.entities
    history = tune(
        tagger, entities.columns, entities.kinds, lambda: course.for_tagger(settings), settings, course.random, report
    )
    stored: dict[str, torch.Tensor] = {
        name: weights for name, weights in tagger.named_parameters() if not name.startswith("encoder.")
    }
    for name, change in changes.items():
        stored |= _in_int8(name + UP, change.up) | _in_int8(name + DOWN, change.down)
    save_file({name: one.detach().cpu() for name, one in stored.items()} | {FINGERPRINT: tagger.fingerprint()}, path)
    return history


def _in_int8(name: str, matrix: torch.Tensor) -> dict[str, torch.Tensor]:
    scale = matrix.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
    return {name: (matrix / scale).round().to(torch.int8), name + SCALE: scale}

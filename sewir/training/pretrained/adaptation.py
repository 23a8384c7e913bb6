"""Lets an encoder learn a language better, by filling gaps in its raw text."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
import transformers

from sewir.models.features import Line, batches
from sewir.models.pieces import Cutter
from sewir.models.pretrained import device, half_precision, load_base
from sewir.training.data.examples import Report
from sewir.training.pretrained.descent import Descent
from sewir.training.recipe import Fitting

_HIDDEN, _MASKED = 0.2, 0.85


def adapted_encoder(folder: Path, lines: Sequence[Line], settings: Fitting, random: Random, report: Report) -> Any:
    model = load_base(folder, transformers.AutoModelForMaskedLM).train()
    cutter = Cutter(folder, model.config.pad_token_id)
    windows = [window for some in cutter.windows(lines) for window in some]
    used = torch.tensor(sorted({n for window in windows for word in window.pieces for n in word}), device=device())
    _answer_only_with(used, model)
    descent = Descent((model.parameters(), settings.learning_rate))
    for epoch in range(settings.epochs):
        random.shuffle(windows)
        groups = list(batches([window.size for window in windows], settings.batch_tokens))
        random.shuffle(groups)
        for number, group in enumerate(groups, 1):
            padded = cutter.pad([windows[index] for index in group])
            chances = np.where(padded["owners"] >= 0, torch.rand(padded["owners"].shape).numpy(), 1) / _HIDDEN
            pieces, shown, gaps = (
                torch.as_tensor(array).to(device())
                for array in (padded["pieces"], np.where(chances < _MASKED, cutter.mask, padded["pieces"]), chances < 1)
            )
            with half_precision():
                logits = model(input_ids=shown, attention_mask=pieces != cutter.padding).logits
            answers = torch.where(gaps, torch.searchsorted(used, pieces), -1)
            losses = torch.nn.functional.cross_entropy(
                logits.float().flatten(0, 1), answers.flatten(), ignore_index=-1, reduction="sum"
            )
            done = (epoch + number / len(groups)) / settings.epochs
            descent.step(losses / (settings.batch_tokens * _HIDDEN), done)
            report(done)
    return model.base_model


@torch.no_grad()
def _answer_only_with(pieces: torch.Tensor, model: Any) -> None:
    """One language uses a small part of a multilingual vocabulary, and the rest would take most of the time."""
    full = model.get_output_embeddings()
    narrow = torch.nn.Linear(full.in_features, len(pieces), device=device())
    narrow.weight.copy_(full.weight[pieces])
    narrow.bias.copy_(full.bias[pieces])
    model.set_output_embeddings(narrow)

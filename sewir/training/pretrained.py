"""Trains the best tier's adapter: a change of low rank to each of an encoder's matrices (LoRA), and the heads."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
import transformers
from safetensors.torch import save_file
from torch.nn import functional

from sewir.models.bases import base_folder
from sewir.models.features import Arrays, Line, batches
from sewir.models.networks import Reading
from sewir.models.pretrained import (
    DOWN,
    FINGERPRINT,
    SCALE,
    UP,
    Cutter,
    PretrainedTagger,
    Window,
    device,
    half_precision,
    load_base,
)
from sewir.training.data.entities import OWN_HEAD_WEIGHT
from sewir.training.data.examples import Epochs, Example, Report, learning_rate, stack_targets, summary
from sewir.training.data.training_data import Course
from sewir.training.recipe import Fitting, PretrainedVoter, Teacher

_HEAD_RATE = 0.0005
_VERDICT_WEIGHT = 3
_NEVER = -1e4

_HIDDEN, _MASKED = 0.2, 0.85

_WARM_UP = 0.06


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


def train_teacher(
    settings: Teacher, course: Course, raw_lines: Sequence[Line], reporter: Callable[[str], Report]
) -> Callable[[Sequence[Line]], Reading]:
    torch.manual_seed(course.seed)
    folder, recipe, random = base_folder(settings.base), course.recipe, course.random
    if settings.adaptation:
        encoder = adapted_encoder(folder, raw_lines, settings.adaptation, random, reporter("teacher's language"))
    else:
        encoder = load_base(folder)
    teacher = PretrainedTagger(
        encoder, folder, 1 + 2 * len(recipe.tagger.types), 1 + len(recipe.sensitivity.categories)
    )
    entities, sentences = course.entities, course.sentences
    kinds = entities.kinds | sentences.kinds
    tune(
        teacher,
        entities.columns,
        kinds,
        lambda: entities.draw() + sentences.draw(),
        settings,
        random,
        reporter("teacher"),
    )

    def read(lines: Sequence[Line]) -> Reading:
        scores, verdicts = teacher.run(lines)
        return Reading(*scores.tagging(np.array([len(line.words) for line in lines], dtype=np.int32)), verdicts)

    return read


def tune(
    tagger: PretrainedTagger,
    own_columns: int,
    kinds: Arrays,
    draw_epoch: Callable[[], list[Example]],
    settings: Fitting,
    random: Random,
    report: Report,
) -> Epochs:
    own_heads = torch.nn.Linear(tagger.tags.in_features, own_columns, device=device())
    heads = [weights for name, weights in tagger.named_parameters() if not name.startswith("encoder.")]
    body = [weights for weights in tagger.encoder.parameters() if weights.requires_grad]
    descent = Descent((body, settings.learning_rate), ([*heads, *own_heads.parameters()], _HEAD_RATE))
    history = []
    tagger.train()
    for epoch in range(settings.epochs):
        pairs = _in_windows(draw_epoch(), tagger)
        random.shuffle(pairs)
        groups = list(batches([window.size for window, _ in pairs], settings.batch_tokens))
        random.shuffle(groups)
        sums = torch.zeros(3, device=device())
        for number, group in enumerate(groups, 1):
            windows, examples = zip(*(pairs[index] for index in group), strict=True)
            stacked = stack_targets(examples, kinds, len(group), max(len(window.words) for window in windows))
            targets = {name: torch.as_tensor(array).to(device()) for name, array in stacked.items()}
            outputs = tagger(windows)
            loss = _loss(outputs, own_heads(outputs["states"]), targets)
            done = (epoch + number / len(groups)) / settings.epochs
            descent.step(loss * 20 / settings.batch_tokens, done)
            sums += torch.stack([loss.detach(), *_right_and_count(outputs["emissions"].detach(), targets)])
            report(done)
        history.append(summary(dict(zip(("loss", "right", "count"), sums.tolist(), strict=True))))
    tagger.eval()
    return history


def _in_windows(examples: list[Example], tagger: PretrainedTagger) -> list[tuple[Window, Example]]:
    pairs = []
    for example, windows in zip(examples, tagger.cutter.windows([one.line for one in examples]), strict=True):
        for window in windows:
            part = slice(window.words.start, window.words.stop)
            targets = {name: one[part] if one.ndim > 1 else one for name, one in example.targets.items()}
            pairs.append((window, example._replace(targets=targets)))
    return pairs


def _loss(outputs: dict[str, torch.Tensor], own_logits: torch.Tensor, targets: dict[str, torch.Tensor]) -> torch.Tensor:
    choices, own = outputs["emissions"].log_softmax(2), targets["own"]
    columns = torch.arange(own_logits.shape[2], device=device())
    own_choices = own_logits.masked_fill((columns < own[..., 1:2]) | (columns >= own[..., 2:]), _NEVER).log_softmax(2)
    loss = -(
        choices.masked_fill(targets["barred"], _NEVER).logsumexp(2).sum()
        + (targets["taught"] * choices).sum()
        + OWN_HEAD_WEIGHT * (own_choices.gather(2, own[..., :1].long()) * (own[..., 2:] > 0)).sum()
        + (targets["clitics"] * outputs["clitics"].log_softmax(3)).sum()
    )
    if "verdicts" not in outputs:
        return loss
    judged = outputs["verdicts"], targets["truths"], targets["judged"]
    return loss + _VERDICT_WEIGHT * functional.binary_cross_entropy_with_logits(*judged, reduction="sum")


def _right_and_count(emissions: torch.Tensor, targets: dict[str, torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
    barred, taught = targets["barred"], targets["taught"]
    barred = barred | (taught < taught.amax(2, keepdim=True))
    count = barred.any(2).sum()
    return count - barred.gather(2, emissions.argmax(2, keepdim=True)).sum(), count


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

"""Training of the networks that build on a pretrained encoder, in PyTorch: the best tier's adapter and the teachers."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from safetensors.torch import save_file
from torch.nn import functional

from sewir.models.bases import base_folder
from sewir.models.batch import Line, by_length
from sewir.models.networks import Prediction
from sewir.models.pretrained import (
    DOWN,
    FINGERPRINT,
    SCALE,
    UP,
    PieceSplitter,
    PieceWindow,
    PretrainedTagger,
    device,
    half_precision,
    load_base,
)
from sewir.training.data.entities import CORPUS_HEAD_WEIGHT
from sewir.training.data.examples import (
    EpochHistory,
    Example,
    ProgressCallback,
    ProgressReporter,
    epoch_metrics,
    learning_rate,
    stack_targets,
)
from sewir.training.data.training_data import TrainingData
from sewir.training.recipe import FitSettings, PretrainedSettings, PretrainedVoter, SensitivityTeacher, TeacherSettings

_HEAD_RATE = 0.0005
_SENSITIVITY_WEIGHT = 3
_MINUS_INFINITY = -1e4
_GAP_SHARE, _MASK_SHARE = 0.2, 0.85  # of the pieces that are to be predicted, and of those that are then masked
_WARM_UP = 0.06


class _LowRank(torch.nn.Module):
    """A forward hook that adds a trainable low-rank change to a linear layer (LoRA)."""

    def __init__(self, matrix: torch.Tensor, rank: int) -> None:
        super().__init__()
        outputs, inputs = matrix.shape
        self.down = torch.nn.Parameter(torch.randn(rank, inputs, device=matrix.device) * inputs**-0.5)
        self.up = torch.nn.Parameter(torch.zeros(rank, outputs, device=matrix.device))

    def forward(self, layer: torch.nn.Module, inputs: tuple[torch.Tensor], outputs: torch.Tensor) -> torch.Tensor:
        return outputs + inputs[0] @ self.down.T @ self.up


def train_adapter(settings: PretrainedVoter, data: TrainingData, path: Path, report: ProgressCallback) -> EpochHistory:
    """Train the heads and a low-rank change to each matrix of a frozen encoder, and write them to `path`."""
    torch.manual_seed(data.seed)
    folder = base_folder(settings.base)
    encoder = load_base(folder).requires_grad_(False)
    tagger = PretrainedTagger(encoder, folder, 1 + 2 * len(data.recipe.tagger.types))
    changes = {}
    for name, layer in [*encoder.named_modules(prefix="encoder")]:
        if isinstance(layer, torch.nn.Linear) and "pooler" not in name:
            changes[f"{name}.weight"] = change = _LowRank(layer.weight, settings.rank)
            layer.add_module("change", change)
            layer.register_forward_hook(change)
    history = _fine_tune(tagger, data, partial(data.for_tagger, settings), settings, report)
    stored: dict[str, torch.Tensor] = {
        name: weights for name, weights in tagger.named_parameters() if not name.startswith("encoder.")
    }
    for name, change in changes.items():
        stored |= _in_int8(name + UP, change.up) | _in_int8(name + DOWN, change.down)
    stored[FINGERPRINT] = tagger.fingerprint()
    save_file({name: tensor.detach().cpu() for name, tensor in stored.items()}, path)
    return history


def _in_int8(name: str, matrix: torch.Tensor) -> dict[str, torch.Tensor]:
    scale = matrix.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
    return {name: (matrix / scale).round().to(torch.int8), name + SCALE: scale}


def train_teacher(
    settings: TeacherSettings, data: TrainingData, raw_lines: Sequence[Line], reporter: ProgressReporter
) -> Callable[[Sequence[Line]], Prediction]:
    """Fine-tune a whole encoder on tags and sensitivity at once, and return a function that labels lines with it."""
    torch.manual_seed(data.seed)
    folder, recipe, random = base_folder(settings.base), data.recipe, data.random
    if settings.adaptation:
        encoder = _adapted_encoder(folder, raw_lines, settings.adaptation, random, reporter("teacher's language"))
    else:
        encoder = load_base(folder)
    teacher = PretrainedTagger(
        encoder, folder, 1 + 2 * len(recipe.tagger.types), 1 + len(recipe.sensitivity.categories)
    )
    _fine_tune(teacher, data, lambda: data.entities.draw() + data.sentences.draw(), settings, reporter("teacher"))

    def read(lines: Sequence[Line]) -> Prediction:
        scores, sensitivity = teacher.run(lines)
        return Prediction(*scores.tagging(np.array([len(line.words) for line in lines])), sensitivity)

    return read


def train_sensitivity_teacher(
    settings: SensitivityTeacher, data: TrainingData, report: ProgressCallback
) -> Callable[[Sequence[Line]], NDArray[np.float32]]:
    """Fine-tune an encoder on sensitivity alone, and return a function that scores lines as the detector does."""
    torch.manual_seed(data.seed)
    folder, recipe = base_folder(settings.base), data.recipe
    encoder = load_base(folder, **({"num_hidden_layers": settings.layers} if settings.layers else {}))
    encoder.get_input_embeddings().requires_grad_(False)  # they are most of the weights, and updating them is slow
    teacher = PretrainedTagger(
        encoder, folder, 1 + 2 * len(recipe.tagger.types), 1 + len(recipe.sensitivity.categories)
    )
    _fine_tune(teacher, data, data.sentences.draw, settings, report)
    return lambda lines: teacher.run(lines, bfloat16=settings.bfloat16)[1]


def _fine_tune(
    tagger: PretrainedTagger,
    data: TrainingData,
    draw_epoch: Callable[[], list[Example]],
    settings: PretrainedSettings,
    report: ProgressCallback,
) -> EpochHistory:
    """Train a tagger's heads, and those weights of its encoder that are not frozen."""
    random = data.random
    target_samples = data.entities.target_samples | (data.sentences.target_samples if tagger.sensitivity else {})
    corpus_heads = torch.nn.Linear(tagger.tags.in_features, data.entities.columns, device=device())
    heads = [weights for name, weights in tagger.named_parameters() if not name.startswith("encoder.")]
    body = [weights for weights in tagger.encoder.parameters() if weights.requires_grad]
    optimizer = _ScheduledAdamW((body, settings.learning_rate), ([*heads, *corpus_heads.parameters()], _HEAD_RATE))
    history = []
    tagger.train()
    for epoch in range(settings.epochs):
        pairs = _in_windows(draw_epoch(), tagger)
        random.shuffle(pairs)
        groups = list(by_length([window.size for window, _ in pairs], settings.batch_tokens))
        random.shuffle(groups)
        sums = torch.zeros(3, device=device())
        for number, group in enumerate(groups, 1):
            windows, examples = zip(*(pairs[index] for index in group), strict=True)
            stacked = stack_targets(examples, target_samples, len(group), max(len(window.words) for window in windows))
            targets = {name: torch.as_tensor(array).to(device()) for name, array in stacked.items()}
            outputs = tagger(windows, bfloat16=settings.bfloat16)
            loss = _loss(outputs, corpus_heads(outputs["states"]), targets)
            done = (epoch + number / len(groups)) / settings.epochs
            optimizer.step(loss * 20 / settings.batch_tokens, done)
            sums += torch.stack([loss.detach(), *_correct_and_count(outputs["emissions"].detach(), targets)])
            report(done)
        history.append(epoch_metrics(dict(zip(("loss", "correct", "count"), sums.tolist(), strict=True))))
    tagger.eval()
    return history


def _in_windows(examples: list[Example], tagger: PretrainedTagger) -> list[tuple[PieceWindow, Example]]:
    pairs = []
    for example, windows in zip(examples, tagger.splitter.windows([example.line for example in examples]), strict=True):
        for window in windows:
            part = slice(window.words.start, window.words.stop)
            targets = {name: rows[part] if rows.ndim > 1 else rows for name, rows in example.targets.items()}
            pairs.append((window, example._replace(targets=targets)))
    return pairs


def _loss(
    outputs: dict[str, torch.Tensor], corpus_logits: torch.Tensor, targets: dict[str, torch.Tensor]
) -> torch.Tensor:
    log_probs, corpus_tags = outputs["emissions"].log_softmax(2), targets["corpus_tags"]
    columns = torch.arange(corpus_logits.shape[2], device=device())
    answer, start, stop = torch.split(corpus_tags, 1, dim=2)
    corpus_log_probs = corpus_logits.masked_fill((columns < start) | (columns >= stop), _MINUS_INFINITY).log_softmax(2)
    loss = -(
        log_probs.masked_fill(targets["forbidden"], _MINUS_INFINITY).logsumexp(2).sum()
        + (targets["teacher_tags"] * log_probs).sum()
        + CORPUS_HEAD_WEIGHT * (corpus_log_probs.gather(2, answer.long()) * (stop > 0)).sum()
        + (targets["clitics"] * outputs["clitics"].log_softmax(3)).sum()
    )
    if "sensitivity" not in outputs:
        return loss
    arguments = outputs["sensitivity"], targets["labels"], targets["label_weights"]
    return loss + _SENSITIVITY_WEIGHT * functional.binary_cross_entropy_with_logits(*arguments, reduction="sum")


def _correct_and_count(emissions: torch.Tensor, targets: dict[str, torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
    forbidden, teacher_tags = targets["forbidden"], targets["teacher_tags"]
    forbidden = forbidden | (teacher_tags < teacher_tags.amax(2, keepdim=True))
    count = forbidden.any(2).sum()
    return count - forbidden.gather(2, emissions.argmax(2, keepdim=True)).sum(), count


def _adapted_encoder(
    folder: Path, lines: Sequence[Line], settings: FitSettings, random: Random, report: ProgressCallback
) -> Any:
    """Return the encoder after masked language modelling on the raw lines."""
    model = load_base(folder, transformers.AutoModelForMaskedLM).train()
    splitter = PieceSplitter(folder, model.config.pad_token_id)
    windows = [window for chunk in splitter.windows(lines) for window in chunk]
    used = torch.tensor(sorted({n for window in windows for word in window.pieces for n in word}), device=device())
    _restrict_output_vocabulary(used, model)
    optimizer = _ScheduledAdamW((model.parameters(), settings.learning_rate))
    for epoch in range(settings.epochs):
        random.shuffle(windows)
        groups = list(by_length([window.size for window in windows], settings.batch_tokens))
        random.shuffle(groups)
        for number, group in enumerate(groups, 1):
            padded = splitter.pad([windows[index] for index in group])
            rolls = np.where(padded["owners"] >= 0, torch.rand(padded["owners"].shape).numpy(), 1) / _GAP_SHARE
            masked = np.where(rolls < _MASK_SHARE, splitter.mask, padded["pieces"])
            pieces, shown, gaps = (torch.as_tensor(rows).to(device()) for rows in (padded["pieces"], masked, rolls < 1))
            with half_precision():
                logits = model(input_ids=shown, attention_mask=pieces != splitter.padding).logits
            answers = torch.where(gaps, torch.searchsorted(used, pieces), -1)
            losses = functional.cross_entropy(
                logits.float().flatten(0, 1), answers.flatten(), ignore_index=-1, reduction="sum"
            )
            done = (epoch + number / len(groups)) / settings.epochs
            optimizer.step(losses / (settings.batch_tokens * _GAP_SHARE), done)
            report(done)
    return model.base_model


@torch.no_grad()
def _restrict_output_vocabulary(pieces: torch.Tensor, model: Any) -> None:
    """Predict only these pieces. One language uses little of a multilingual vocabulary, and the rest would be slow."""
    full = model.get_output_embeddings()
    narrow = torch.nn.Linear(full.in_features, len(pieces), device=device())
    narrow.weight.copy_(full.weight[pieces])
    narrow.bias.copy_(full.bias[pieces])
    model.set_output_embeddings(narrow)


class _ScheduledAdamW:
    """AdamW with gradient clipping and the shared learning rate schedule."""

    def __init__(self, *groups: tuple[Iterable[torch.nn.Parameter], float]) -> None:
        """Take groups of weights, each with its peak learning rate."""
        settings = [{"params": [*weights], "peak": peak} for weights, peak in groups]
        self._optimizer = torch.optim.AdamW(settings, betas=(0.9, 0.98), eps=1e-6, fused=True)

    def step(self, loss: torch.Tensor, done: float) -> None:
        torch.autograd.backward(loss)
        groups = self._optimizer.param_groups
        torch.nn.utils.clip_grad_norm_([weights for group in groups for weights in group["params"]], 1)
        for group in groups:
            group["lr"] = learning_rate(group["peak"], done, _WARM_UP)
        self._optimizer.step()
        self._optimizer.zero_grad()

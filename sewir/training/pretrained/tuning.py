"""Trains a pretrained encoder and its heads on examples."""

from collections.abc import Callable
from random import Random

import torch
from torch.nn import functional

from sewir.models.features import Arrays, batches
from sewir.models.pieces import Window
from sewir.models.pretrained import PretrainedTagger, device
from sewir.training.data.entities import OWN_HEAD_WEIGHT
from sewir.training.data.examples import Epochs, Example, Report, stack_targets, summary
from sewir.training.pretrained.descent import Descent
from sewir.training.recipe import Fitting

_HEAD_RATE = 0.0005
_VERDICT_WEIGHT = 3
_NEVER = -1e4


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

"""A BERT-type encoder with Sewir's heads, on PyTorch. Only the best tier and its training import this."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from safetensors.torch import load_file
from tokenizers import Tokenizer

from sewir.errors import ConfigurationError, DetectionError
from sewir.models.bases import base_folder
from sewir.models.crf import FORBIDDEN, valid_moves
from sewir.models.features import CLITIC_LENGTHS, Arrays, Line, batches
from sewir.models.manifest import Base
from sewir.models.taggers import TagScores

MOST_PIECES = 384
_PIECES_PER_WORD = 16
_OVERLAP = 96

DOWN, UP, SCALE, FINGERPRINT = ".down", ".up", ".scale", "fingerprint"
_PROBE = ("Sewir", "reads", "ስውር", "ያነባል", "2012")


class Window(NamedTuple):
    words: range
    pieces: list[list[int]]
    breaks: Sequence[bool]

    @property
    def size(self) -> int:
        return sum(map(len, self.pieces)) + 2


class Cutter:
    def __init__(self, folder: Path, padding: int) -> None:
        try:
            self._tokenizer = tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:
            raise ConfigurationError(f"{folder / 'tokenizer.json'} holds no tokenizer that can be loaded") from error
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.begin, self.end = tokenizer.encode("").ids
        self.padding = padding
        self.mask = next(
            n for n, token in tokenizer.get_added_tokens_decoder().items() if "mask" in token.content.lower()
        )

    def windows(self, lines: Sequence[Line]) -> list[list[Window]]:
        """Each line's. A long line has several, which overlap."""
        pieces = self._cut(chain.from_iterable(line.words for line in lines))
        return [list(_windows([pieces[word] for word in line.words], line.breaks)) for line in lines]

    def pad(self, windows: Sequence[Window]) -> Arrays:
        """`owners` tells each piece's word, or -1."""
        shape = len(windows), max(window.size for window in windows)
        pieces, owners = np.full(shape, self.padding), np.full(shape, -1)
        breaks = np.zeros(shape, dtype=np.float32)
        for row, window in enumerate(windows):
            pieces[row, : window.size] = [self.begin, *chain.from_iterable(window.pieces), self.end]
            of_pieces = np.repeat(np.arange(len(window.pieces)), list(map(len, window.pieces)))
            owners[row, 1 : len(of_pieces) + 1] = of_pieces
            breaks[row, 1 : len(of_pieces) + 1] = np.array(window.breaks)[of_pieces]
        return {"pieces": pieces, "owners": owners, "breaks": breaks}

    def _cut(self, words: Iterable[str]) -> dict[str, list[int]]:
        distinct, half = list(dict.fromkeys(words)), _PIECES_PER_WORD // 2
        encodings = self._tokenizer.encode_batch_fast([f" {word}" for word in distinct], add_special_tokens=False)
        cut = (encoding.ids or [self.mask] for encoding in encodings)
        return {word: ids[:half] + ids[half:][-half:] for word, ids in zip(distinct, cut, strict=True)}


def _windows(pieces: list[list[int]], breaks: Sequence[bool]) -> Iterator[Window]:
    before = [0, *accumulate(map(len, pieces))]
    first = stop = 0
    while stop < len(pieces):
        while stop < len(pieces) and before[stop + 1] - before[first] <= MOST_PIECES - 2:
            stop += 1
        yield Window(range(first, stop), pieces[first:stop], breaks[first:stop])
        while before[stop] - before[first] > _OVERLAP:
            first += 1


def load_base(folder: Path, kind: Any = transformers.AutoModel) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return kind.from_pretrained(folder, local_files_only=True, dtype=torch.float32).to(device())
    except Exception as error:
        raise ConfigurationError(f"{folder} holds no encoder that can be loaded ({type(error).__name__})") from error


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def half_precision() -> torch.autocast:
    """On a GPU that has bfloat16."""
    is_able = device().type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast(device().type, torch.bfloat16, enabled=is_able)


class PretrainedTagger(torch.nn.Module):
    def __init__(self, encoder: Any, folder: Path, tags: int, verdicts: int = 0) -> None:
        """`verdicts` are outputs for a whole line, which only a teacher has."""
        super().__init__()
        width = encoder.config.hidden_size
        self.encoder = encoder
        self.cutter = Cutter(folder, encoder.config.pad_token_id)
        self.line_break = torch.nn.Parameter(torch.zeros(width))
        self.tags = torch.nn.Linear(width, tags)
        self.clitics = torch.nn.Linear(width, 2 * CLITIC_LENGTHS)
        self.verdict = torch.nn.Linear(width, verdicts) if verdicts else None
        self.to(device())

    def forward(self, windows: Sequence[Window]) -> dict[str, torch.Tensor]:
        """The first axes are window and word. A word's state is the mean of its pieces'."""
        inputs = {name: torch.as_tensor(array).to(device()) for name, array in self.cutter.pad(windows).items()}
        vectors = self.encoder.get_input_embeddings()(inputs["pieces"]) + inputs["breaks"][..., None] * self.line_break
        words = torch.arange(max(len(window.words) for window in windows), device=device())
        pooling = (inputs["owners"][:, None] == words[:, None]).float()
        with half_precision():
            pieces = self.encoder(inputs_embeds=vectors, attention_mask=inputs["pieces"] != self.cutter.padding)[0]
        pieces = torch.nn.functional.dropout(pieces.float(), 0.1, self.training)
        states = pooling @ pieces / pooling.sum(2, keepdim=True).clamp(min=1)
        outputs = {
            "states": states,
            "emissions": self.tags(states),
            "clitics": self.clitics(states).unflatten(2, (2, CLITIC_LENGTHS)),
        }
        if self.verdict is not None:
            outputs["verdicts"] = self.verdict(states.sum(1) / pooling.amax(2).sum(1, keepdim=True))
        return outputs

    def fingerprint(self) -> torch.Tensor:
        """Enough of the encoder and its tokenizer to tell them from others, in whatever files they were saved."""
        norms = [
            layer.bias.detach()[:4].cpu() for layer in self.encoder.modules() if isinstance(layer, torch.nn.LayerNorm)
        ]
        pieces = self.cutter.pad(self.cutter.windows([Line(_PROBE, [False] * len(_PROBE))])[0])["pieces"][0]
        return torch.cat([*norms, torch.as_tensor(pieces % 97)])

    def run(self, lines: Sequence[Line]) -> tuple[TagScores, NDArray[np.float32]]:
        """The scores, and each line's verdicts. Where windows overlap, each counts less towards its ends."""
        windows = [(line, window) for line, some in enumerate(self.cutter.windows(lines)) for window in some]
        shape, tags = (max(len(line.words) for line in lines), len(lines)), self.tags.out_features
        sums = np.zeros((*shape, tags + 2 * CLITIC_LENGTHS), dtype=np.float32)
        weights = np.full((*shape, 1), 1e-9, dtype=np.float32)
        verdicts = np.zeros((len(lines), self.verdict.out_features if self.verdict else 0), dtype=np.float32)
        limits = (32768, 4096) if device().type == "cuda" else (1024, 32)
        for batch in batches([window.size for _, window in windows], *limits):
            with torch.inference_mode():
                outputs = self([windows[index][1] for index in batch])
                scores = torch.cat([outputs["emissions"], outputs["clitics"].softmax(3).flatten(2)], 2).cpu().numpy()
                if self.verdict:
                    verdicts[[windows[index][0] for index in batch]] = outputs["verdicts"].sigmoid().cpu().numpy()
            for row, (line, window) in zip(scores, (windows[index] for index in batch), strict=True):
                depth = np.arange(1, len(window.words) + 1, dtype=np.float32)[:, None]
                weight, place = np.minimum(depth, depth[::-1]), slice(window.words.start, window.words.stop)
                sums[place, line] += row[: len(weight)] * weight
                weights[place, line] += weight
        emissions, clitics = np.split(sums / weights, [tags], axis=2)
        transitions = np.where(valid_moves(tags), 0, FORBIDDEN).astype(np.float32)
        return TagScores(emissions, transitions, clitics.reshape(*shape, 2, CLITIC_LENGTHS)), verdicts

    def scores(self, lines: Sequence[Line], encoded: Arrays) -> TagScores:
        try:
            scores = self.run(lines)[0]
        except RuntimeError as error:
            raise DetectionError(f"the pretrained encoder failed with {type(error).__name__}") from error
        if not np.isfinite(scores.emissions).all():
            raise DetectionError("the pretrained encoder gave no number")
        return scores


def load_adapter(path: Path, base: Base) -> PretrainedTagger:
    folder, stored = base_folder(base), load_file(path)
    tagger = PretrainedTagger(load_base(folder), folder, len(stored["tags.bias"]))
    found, expected = tagger.fingerprint(), stored.pop(FINGERPRINT)
    if found.shape != expected.shape or not torch.allclose(found, expected, atol=2e-3, rtol=2e-3):
        raise ConfigurationError(f"{folder} is not {base.name} at revision {base.revision}, which the pack builds on")
    _merge(tagger, stored)
    return tagger.eval()


@torch.no_grad()
def _merge(tagger: PretrainedTagger, stored: Mapping[str, torch.Tensor]) -> None:
    """An adapter holds the heads, and the change to each of the encoder's matrices as two thin ones in int8."""
    for name, weights in tagger.named_parameters():
        if name in stored:
            weights.copy_(stored[name])
        elif name + UP in stored:
            up, down = (stored[name + part] * stored[name + part + SCALE] for part in (UP, DOWN))
            weights.add_((up.T @ down).to(weights.device))

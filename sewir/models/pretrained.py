"""A pretrained BERT-type encoder with Sewir's heads, on PyTorch. Only the best tier and its training import this."""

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
from sewir.models.batch import Arrays, Batch, Line, by_length
from sewir.models.crf import FORBIDDEN, valid_moves
from sewir.models.features import CLITIC_LENGTHS
from sewir.models.manifest import Base
from sewir.models.taggers import TagScores
from sewir.region import REGION

_MAX_PIECES = 384
_PIECES_PER_WORD = 16
_OVERLAP = 96

DOWN, UP, SCALE, FINGERPRINT = ".down", ".up", ".scale", "fingerprint"


class PieceWindow(NamedTuple):
    """As many words of a line as the encoder can hold, each as its pieces."""

    words: range
    pieces: list[list[int]]
    breaks: Sequence[bool]

    @property
    def size(self) -> int:
        """The number of pieces, with the two that begin and end a sequence."""
        return sum(map(len, self.pieces)) + 2


class PieceSplitter:
    """Splits words into the encoder's own pieces, and lines into windows."""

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

    def windows(self, lines: Sequence[Line]) -> list[list[PieceWindow]]:
        """Return the windows of each line. A long line has several, which overlap."""
        pieces = self._split(chain.from_iterable(line.words for line in lines))
        return [list(_windows([pieces[word] for word in line.words], line.breaks)) for line in lines]

    def pad(self, windows: Sequence[PieceWindow]) -> Arrays:
        """Return the windows as padded arrays. `owners` has the index of each piece's word, or -1."""
        shape = len(windows), max(window.size for window in windows)
        pieces, owners = np.full(shape, self.padding), np.full(shape, -1)
        breaks = np.zeros(shape, dtype=np.float32)
        for row, window in enumerate(windows):
            pieces[row, : window.size] = [self.begin, *chain.from_iterable(window.pieces), self.end]
            of_pieces = np.repeat(np.arange(len(window.pieces)), list(map(len, window.pieces)))
            owners[row, 1 : len(of_pieces) + 1] = of_pieces
            breaks[row, 1 : len(of_pieces) + 1] = np.array(window.breaks)[of_pieces]
        return {"pieces": pieces, "owners": owners, "breaks": breaks}

    def _split(self, words: Iterable[str]) -> dict[str, list[int]]:
        distinct, half = list(dict.fromkeys(words)), _PIECES_PER_WORD // 2
        encodings = self._tokenizer.encode_batch_fast([f" {word}" for word in distinct], add_special_tokens=False)
        split = (encoding.ids or [self.mask] for encoding in encodings)
        return {word: ids[:half] + ids[half:][-half:] for word, ids in zip(distinct, split, strict=True)}


def _windows(pieces: list[list[int]], breaks: Sequence[bool]) -> Iterator[PieceWindow]:
    before = [0, *accumulate(map(len, pieces))]
    first = stop = 0
    while stop < len(pieces):
        while stop < len(pieces) and before[stop + 1] - before[first] <= _MAX_PIECES - 2:
            stop += 1
        yield PieceWindow(range(first, stop), pieces[first:stop], breaks[first:stop])
        while before[stop] - before[first] > _OVERLAP:
            first += 1


def load_base(folder: Path, kind: Any = transformers.AutoModel, **config: int) -> Any:
    """Load a pretrained encoder from a local folder, as the Transformers class `kind`, with changes to its `config`."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return kind.from_pretrained(folder, local_files_only=True, dtype=torch.float32, **config).to(device())
    except Exception as error:
        raise ConfigurationError(f"{folder} holds no encoder that can be loaded ({type(error).__name__})") from error


def device() -> torch.device:
    """Return the GPU if there is one, and the CPU if not."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def half_precision(*, always: bool = False) -> torch.autocast:
    """Return a context that computes in bfloat16 on a GPU that supports it, or `always`."""
    has_bfloat16 = device().type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast(device().type, torch.bfloat16, enabled=always or has_bfloat16)


class PretrainedTagger(torch.nn.Module):
    """A pretrained encoder with heads for tags and clitics. Adapters store weights under its attributes' names."""

    def __init__(self, encoder: Any, folder: Path, tags: int, sensitivity: int = 0) -> None:
        """`sensitivity` is the number of outputs for a whole line, which only a teacher has."""
        super().__init__()
        width = encoder.config.hidden_size
        self.encoder = encoder
        self.splitter = PieceSplitter(folder, encoder.config.pad_token_id)
        self.line_break = torch.nn.Parameter(torch.zeros(width))
        self.tags = torch.nn.Linear(width, tags)
        self.clitics = torch.nn.Linear(width, 2 * CLITIC_LENGTHS)
        self.sensitivity = torch.nn.Linear(width, sensitivity) if sensitivity else None
        self.to(device())

    def forward(self, windows: Sequence[PieceWindow], *, bfloat16: bool = False) -> dict[str, torch.Tensor]:
        """Return the outputs by window and word. A word's state is the mean of the states of its pieces."""
        inputs = {name: torch.as_tensor(array).to(device()) for name, array in self.splitter.pad(windows).items()}
        vectors = self.encoder.get_input_embeddings()(inputs["pieces"]) + inputs["breaks"][..., None] * self.line_break
        words = torch.arange(max(len(window.words) for window in windows), device=device())
        pooling = (inputs["owners"][:, None] == words[:, None]).float()
        with half_precision(always=bfloat16):
            pieces = self.encoder(inputs_embeds=vectors, attention_mask=inputs["pieces"] != self.splitter.padding)[0]
        pieces = torch.nn.functional.dropout(pieces.float(), 0.1, self.training)
        states = pooling @ pieces / pooling.sum(2, keepdim=True).clamp(min=1)
        outputs = {
            "states": states,
            "emissions": self.tags(states),
            "clitics": self.clitics(states).unflatten(2, (2, CLITIC_LENGTHS)),
        }
        if self.sensitivity is not None:
            outputs["sensitivity"] = self.sensitivity(states.sum(1) / pooling.amax(2).sum(1, keepdim=True))
        return outputs

    def fingerprint(self) -> torch.Tensor:
        """Return numbers that tell this encoder and its tokenizer from others, whatever files they were saved in."""
        norms = [
            layer.bias.detach()[:4].cpu() for layer in self.encoder.modules() if isinstance(layer, torch.nn.LayerNorm)
        ]
        probe = Line(REGION.encoder_probe, [False] * len(REGION.encoder_probe))
        pieces = self.splitter.pad(self.splitter.windows([probe])[0])["pieces"][0]
        return torch.cat([*norms, torch.as_tensor(pieces % 97)])

    def run(self, lines: Sequence[Line], *, bfloat16: bool = False) -> tuple[TagScores, NDArray[np.float32]]:
        """Return the tag scores and each line's sensitivity. Where windows overlap, each counts less near its ends."""
        windows = [
            (line, window) for line, line_windows in enumerate(self.splitter.windows(lines)) for window in line_windows
        ]
        shape, tags = (max(len(line.words) for line in lines), len(lines)), self.tags.out_features
        sums = np.zeros((*shape, tags + 2 * CLITIC_LENGTHS), dtype=np.float32)
        weights = np.full((*shape, 1), 1e-9, dtype=np.float32)
        sensitivity = np.zeros((len(lines), self.sensitivity.out_features if self.sensitivity else 0), dtype=np.float32)
        limits = (32768, 4096) if device().type == "cuda" else (1024, 32)
        for batch in by_length([window.size for _, window in windows], *limits):
            with torch.inference_mode():
                outputs = self([windows[index][1] for index in batch], bfloat16=bfloat16)
                scores = torch.cat([outputs["emissions"], outputs["clitics"].softmax(3).flatten(2)], 2).cpu().numpy()
                if self.sensitivity:
                    sensitivity[[windows[index][0] for index in batch]] = outputs["sensitivity"].sigmoid().cpu().numpy()
            for row, (line, window) in zip(scores, (windows[index] for index in batch), strict=True):
                depth = np.arange(1, len(window.words) + 1, dtype=np.float32)[:, None]
                weight, place = np.minimum(depth, depth[::-1]), slice(window.words.start, window.words.stop)
                sums[place, line] += row[: len(weight)] * weight
                weights[place, line] += weight
        is_token = np.arange(shape[0]) < np.array([[len(line.words)] for line in lines])
        emissions, clitics = np.split((sums / weights).swapaxes(0, 1)[is_token], [tags], axis=1)
        transitions = np.where(valid_moves(tags), 0, FORBIDDEN).astype(np.float32)
        return TagScores(emissions, transitions, clitics.reshape(-1, 2, CLITIC_LENGTHS)), sensitivity

    def scores(self, batch: Batch) -> TagScores:
        """Return the tag scores, or raise a DetectionError if the encoder fails."""
        try:
            scores = self.run(batch.lines())[0]
        except RuntimeError as error:
            raise DetectionError(f"the pretrained encoder failed with {type(error).__name__}") from error
        if not np.isfinite(scores.emissions).all():
            raise DetectionError("the pretrained encoder gave no number")
        return scores


def load_adapter(path: Path, base: Base) -> PretrainedTagger:
    """Load the encoder `base`, check that the adapter was trained on it, and merge the two."""
    folder, stored = base_folder(base), load_file(path)
    tagger = PretrainedTagger(load_base(folder), folder, len(stored["tags.bias"]))
    found, expected = tagger.fingerprint(), stored.pop(FINGERPRINT)
    if found.shape != expected.shape or not torch.allclose(found, expected, atol=2e-3, rtol=2e-3):
        raise ConfigurationError(f"{folder} is not {base.name} at revision {base.revision}, which the pack builds on")
    _merge(tagger, stored)
    return tagger.eval()


@torch.no_grad()
def _merge(tagger: PretrainedTagger, stored: Mapping[str, torch.Tensor]) -> None:
    """Copy in the adapter's heads, and add its change to each matrix, which is stored as two thin int8 matrices."""
    for name, weights in tagger.named_parameters():
        if name in stored:
            weights.copy_(stored[name])
        elif name + UP in stored:
            up, down = (stored[name + part] * stored[name + part + SCALE] for part in (UP, DOWN))
            weights.add_((up.T @ down).to(weights.device))

"""The SentencePiece model, whose pieces stand for rare and inflected words."""

import io
from collections.abc import Mapping
from pathlib import Path

import sentencepiece

from sewir.models.vectors import PIECES_FILE


def write_pieces(counts: Mapping[str, int], size: int, folder: Path) -> None:
    """Learns from the shipped words alone, so that no rare name can become a piece."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        # The square root keeps function words from crowding out stems and endings.
        sentence_iterator=(word for word, count in counts.items() for _ in range(round(count**0.5))),
        model_writer=model,
        model_type="bpe",
        vocab_size=size,
        hard_vocab_limit=False,
        normalization_rule_name="identity",
        pad_id=0,
        unk_id=1,
        bos_id=-1,
        eos_id=-1,
        minloglevel=2,
    )
    (folder / PIECES_FILE).write_bytes(model.getvalue())

"""Training of a pack's word vectors with gensim, and of its SentencePiece model."""

import io
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import sentencepiece
from gensim.models import FastText
from gensim.models.callbacks import CallbackAny2Vec
from numpy.typing import NDArray

from sewir.errors import InputError
from sewir.models.vectors import CAPITALS_FILE, PIECES_FILE, TABLE_FILE, VOCABULARY_FILE, normalise

from .settings import VectorSettings


def build_embeddings(
    sentences: Iterable[list[str]], settings: VectorSettings, folder: Path, seed: int, on_epoch: Callable[[], None]
) -> None:
    """Train on tokenized sentences, and write the vector table and the SentencePiece model into `folder`."""
    counts: Counter[str] = Counter()
    inside_sentences: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch, "corpus.txt")
        with corpus.open("w", encoding="utf-8") as lines:
            for words in sentences:
                forms = normalise(words)
                counts.update(forms)
                inside_sentences.update(forms[1:])
                capitalised.update(form for word, form in zip(words[1:], forms[1:], strict=True) if word[0].isupper())
                print(*forms, file=lines)
        shipped = {word: count for word, count in counts.most_common() if count >= settings.least_count}
        if not shipped:
            raise InputError(f"no word of the raw text occurs {settings.least_count} times: give it more text")
        vectors = _train_word2vec(corpus, settings, seed, on_epoch)
    _write_table(vectors, {word: capitalised[word] / (inside_sentences[word] or 1) for word in shipped}, folder)
    _write_pieces(shipped, settings.pieces, folder)


class _EpochCallback(CallbackAny2Vec):  # type: ignore[misc]
    def __init__(self, report: Callable[[], None]) -> None:
        self._report = report

    def on_epoch_end(self, model: Any) -> None:
        self._report()


def _train_word2vec(corpus: Path, settings: VectorSettings, seed: int, on_epoch: Callable[[], None]) -> Any:
    """Train word2vec with subwords (FastText) on a file of one sentence a line, and return gensim's keyed vectors."""
    model = FastText(
        corpus_file=str(corpus),
        sg=1,
        vector_size=settings.dimensions,
        window=settings.window,
        min_count=max(1, settings.least_count // 2),
        min_n=settings.subwords[0],
        max_n=settings.subwords[1],
        bucket=settings.buckets,
        epochs=settings.epochs,
        alpha=0.05,
        sample=1e-4,
        seed=seed,
        workers=settings.workers,
        callbacks=[_EpochCallback(on_epoch)],
    )
    return model.wv


def _write_table(vectors: Any, capitals: Mapping[str, float], folder: Path) -> None:
    """Write the vectors in int8: a row for each word of `capitals`, in its order, then one for each subword bucket."""
    words = np.stack([vectors[word] for word in capitals])
    # Only directions are read back, so no scale is stored. Buckets are summed, and so must share one.
    word_rows = _int8(words / np.abs(words).max(axis=1, keepdims=True))
    bucket_rows = _int8(vectors.vectors_ngrams / np.quantile(np.abs(vectors.vectors_ngrams), 0.9999))
    np.save(folder / TABLE_FILE, np.concatenate([word_rows, bucket_rows]))
    np.save(folder / CAPITALS_FILE, _int8(np.array(list(capitals.values()))))
    (folder / VOCABULARY_FILE).write_text("\n".join(capitals), encoding="utf-8", newline="\n")


def _int8(values: NDArray[np.floating[Any]]) -> NDArray[np.int8]:
    return np.asarray(np.round(np.clip(values, -1, 1) * 127), dtype=np.int8)


def _write_pieces(counts: Mapping[str, int], size: int, folder: Path) -> None:
    """Train SentencePiece on the shipped words alone, so that no rare name can become a piece."""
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
